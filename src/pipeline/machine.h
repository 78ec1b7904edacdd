// What this process may use of the machine.
#pragma once

namespace fieldbake {

/// Under its CPU affinity, its cgroup's quota and SLURM_CPUS_PER_TASK.
int usable_cpus();

/// Bytes: the machine's memory, or less under a cgroup or `ulimit -v`.
double usable_memory();

}  // namespace fieldbake
