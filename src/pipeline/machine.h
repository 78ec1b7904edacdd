// What this process may use of the machine.
#pragma once

#include <filesystem>
#include <vector>

namespace fieldbake {

/// Under its CPU affinity, its cgroup's quota and SLURM_CPUS_PER_TASK.
int usable_cpus();

/// Bytes: the machine's memory, or less under a cgroup or `ulimit -v` or `-d`.
double usable_memory();

/// Under `ulimit -v` or `-d`, what threads reserve counts as memory. This keeps their heaps to a part of the
/// limit, and returns how many of these threads have room for a stack in another part.
int fit_threads_to_limits(int wanted);

/// The folders of a process's cgroup for that controller, and of those above it, in either version's tree.
/// `memberships` is the text of /proc/self/cgroup.
std::vector<std::filesystem::path> cgroup_folders(std::string_view memberships, std::string_view controller);

}  // namespace fieldbake
