// Finding a process's cgroups.
#include "pipeline/machine.h"

#include "support/catch.h"

namespace fieldbake {
namespace {

TEST_CASE("a cgroup's path may hold colons, in either version") {
  using Folders = std::vector<std::filesystem::path>;
  CHECK(
      cgroup_folders("0::/pods.slice:cri:7f/job\n", "memory") ==
      Folders{"/sys/fs/cgroup/", "/sys/fs/cgroup/pods.slice:cri:7f", "/sys/fs/cgroup/pods.slice:cri:7f/job"});
  CHECK(cgroup_folders("4:memory:/other\n3:cpu,cpuacct:/a:b\n2:cpuset:/\n", "cpu") ==
        Folders{"/sys/fs/cgroup/cpu,cpuacct", "/sys/fs/cgroup/cpu,cpuacct/a:b"});
}

}  // namespace
}  // namespace fieldbake
