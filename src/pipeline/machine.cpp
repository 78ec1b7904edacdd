#include "pipeline/machine.h"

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

/// The least that `limit` finds in this process's cgroup and those above it, in either version's tree.
double least_in_cgroups(std::string_view controller, FunctionRef<double(const fs::path&)> limit) {
  double least = kInfinity;
  const std::string groups = read_if_there("/proc/self/cgroup");
  for (const std::string_view line : split(groups, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    fs::path folder = fs::path("/sys/fs/cgroup") / fields[1];
    least = std::min(least, limit(folder));
    for (const fs::path& part : fs::path(fields[2]).relative_path())
      least = std::min(least, limit(folder /= part));
  }
  return least;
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
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  const double physical = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return std::min({physical, cgroup, double(address_space.rlim_cur)});
}

}  // namespace fieldbake
