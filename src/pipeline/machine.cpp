#include "pipeline/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "core/file.h"
#include "core/text.h"
#include "core/vec.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

std::string read_if_there(const fs::path& path) {
  return access(path.c_str(), R_OK) == 0 ? read_file(path) : "";
}

/// "max", "-1" and no text at all mean that there is no limit.
double limit_in(std::string_view text) {
  const double limit = parse_number(trim(text)).value_or(0);
  return limit > 0 ? limit : kInfinity;
}

double least_in_cgroups(std::string_view controller, FunctionRef<double(const fs::path&)> limit) {
  double least = kInfinity;
  for (const fs::path& folder : cgroup_folders(read_if_there("/proc/self/cgroup"), controller))
    least = std::min(least, limit(folder));
  return least;
}

double address_space_limit() {
  rlimit all{RLIM_INFINITY, RLIM_INFINITY}, data = all;
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t least = std::min(all.rlim_cur, data.rlim_cur);
  return least == RLIM_INFINITY ? kInfinity : double(least);
}

double cpu_quota(const fs::path& folder) {
  const std::string unified = read_if_there(folder / "cpu.max");
  const auto words = split(unified, ' ');
  const double quota =
      limit_in(words.size() == 2 ? std::string(words[0]) : read_if_there(folder / "cpu.cfs_quota_us"));
  if (quota == kInfinity) return quota;
  return quota /
         limit_in(words.size() == 2 ? std::string(words[1]) : read_if_there(folder / "cpu.cfs_period_us"));
}

}  // namespace

int usable_cpus() {
  cpu_set_t allowed;
  const double affinity = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                              ? CPU_COUNT(&allowed)
                              : double(sysconf(_SC_NPROCESSORS_ONLN));
  const char* slurm = std::getenv("SLURM_CPUS_PER_TASK");
  const double cpus = std::min({affinity, least_in_cgroups("cpu", &cpu_quota), limit_in(slurm ? slurm : "")});
  return std::max(1, int(std::ceil(cpus)));
}

double usable_memory() {
  const double cgroup = least_in_cgroups("memory", [](const fs::path& folder) {
    return std::min(limit_in(read_if_there(folder / "memory.max")),
                    limit_in(read_if_there(folder / "memory.limit_in_bytes")));
  });
  const double physical = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return std::min({physical, cgroup, address_space_limit()});
}

int fit_threads_to_limits(int wanted) {
  // A heap of glibc's reserves 64 MB. A oneTBB worker has a stack of 4 MB, and takes about as much again.
  constexpr double kHeapBytes = 64 << 20, kThreadBytes = 8 << 20, kMostHeaps = 1024;
  const double part = address_space_limit() / 6;
  if (part == kInfinity) return wanted;
  mallopt(M_ARENA_MAX, int(std::clamp(part / kHeapBytes, 1.0, kMostHeaps)));
  return int(std::clamp(part / kThreadBytes, 1.0, double(wanted)));
}

std::vector<fs::path> cgroup_folders(std::string_view memberships, std::string_view controller) {
  std::vector<fs::path> folders;
  for (const std::string_view line : split(memberships, '\n')) {
    // "number:controllers:path", where the path may hold colons too.
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    folders.push_back(fs::path("/sys/fs/cgroup") / fields[1]);
    for (const fs::path& part :
         fs::path(line.substr(fields[0].size() + fields[1].size() + 2)).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace fieldbake
