#include "core/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/file_names.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

struct Descriptor {
  int number = -1;

  Descriptor() = default;
  explicit Descriptor(int opened) : number(opened) {}
  Descriptor(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) ::close(number);
  }
};

/// Held while a folder is made or a temporary file gains or loses its name, and for good after a signal.
std::mutex names_mutex;
std::set<fs::path> temporary_names;

/// Opening one of this process's own descriptors anew would lose the place that others write at.
int open_stream(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", error))
    return ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const auto number = int(std::min<long>(std::strtol(path.filename().c_str(), nullptr, 10), INT_MAX));
  // One that would not survive exec was not inherited: it is another file of ours.
  return ::fcntl(::fcntl(number, F_GETFD) == 0 ? number : -1, F_DUPFD_CLOEXEC, 0);
}

/// A file being written beside its target. Where the file system allows, it has no name until it is whole,
/// so that even SIGKILL leaves nothing behind.
class Draft {
 public:
  explicit Draft(const fs::path& path) : path_(path), target_(link_target(path)) {
    std::error_code error;
    if (target_.has_parent_path()) {
      const std::scoped_lock lock(names_mutex);
      fs::create_directories(target_.parent_path(), error);
    }
    if (error) fail(fmt::format("cannot make its folder: {}", error.message()));

    // A rename would replace a device or a pipe.
    const fs::file_status status = fs::symlink_status(target_, error);
    direct_ = names_a_descriptor(target_) || (fs::exists(status) && !fs::is_regular_file(status));
    if (direct_) {
      file_.number = open_stream(target_);
    } else {
      open_temporary();
    }
    check(file_.number >= 0);
  }

  Draft(const Draft&) = delete;
  ~Draft() {
    const std::scoped_lock lock(names_mutex);
    if (temporary_names.erase(temporary_) > 0) ::unlink(temporary_.c_str());
  }

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(file_.number, bytes.data(), bytes.size());
      check(written >= 0 || errno == EINTR || errno == EAGAIN);
      pollfd until_ready{file_.number, POLLOUT};  // whoever gave us a stream may have made it non-blocking
      if (written < 0) ::poll(&until_ready, 1, -1);
      if (written > 0) bytes.remove_prefix(written);
    }
  }

  void commit() {
    const std::scoped_lock lock(names_mutex);
    if (!direct_ && !temporary_names.contains(temporary_)) {
      const std::string self = fmt::format("/proc/self/fd/{}", file_.number);
      check(::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
      temporary_names.insert(temporary_);
    }
    check(::close(std::exchange(file_.number, -1)) == 0);
    check(direct_ || ::rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_names.erase(temporary_);
  }

 private:
  void open_temporary() {
    static std::atomic<uint64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
    static const bool kCanLink = ::access("/proc/self/fd", X_OK) == 0;
    const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    temporary_ = folder / fmt::format(".fieldbake-{}-{:x}.tmp", ::getpid(), serial++);
    if (kCanLink) file_.number = ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file_.number >= 0) return;
    const std::scoped_lock lock(names_mutex);
    file_.number = ::open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (file_.number >= 0) temporary_names.insert(temporary_);
  }

  [[noreturn]] void fail(std::string message) {
    throw failure(SourceLocation::of_file(path_), std::move(message));
  }

  void check(bool succeeded) {
    if (!succeeded) fail(fmt::format("cannot write: {}", std::strerror(errno)));
  }

  fs::path path_, target_, temporary_;
  Descriptor file_;
  bool direct_ = false;
};

}  // namespace

std::string read_file(const fs::path& path, size_t most) {
  const auto unreadable = [&] {
    const char* cause = std::strerror(errno);
    return bad_input(SourceLocation::of_file(path), fmt::format("cannot read: {}", cause));
  };
  const Descriptor file(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.number < 0 || ::fstat(file.number, &status) != 0) throw unreadable();

  // One spare byte lets a regular file end in a single pass; a pipe grows as it comes.
  std::string bytes(std::min<size_t>(status.st_size, most) + 1, '\0');
  size_t used = 0;
  while (used <= most) {
    if (used == bytes.size()) bytes.resize(used + used / 2 + 65536);
    const ssize_t count = ::read(file.number, bytes.data() + used, bytes.size() - used);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw unreadable();
    if (count > 0) used += count;
  }
  bytes.resize(used);
  return bytes;
}

uint64_t write_file(const fs::path& path, FunctionRef<void(Sink)> encode) {
  constexpr size_t kBatch = 65536;
  Draft draft(path);
  std::string pending;
  uint64_t total = 0;
  encode([&](std::string_view bytes) {
    total += bytes.size();
    if (pending.size() + bytes.size() <= kBatch) {
      pending += bytes;
      return;
    }
    draft.write(pending);
    draft.write(bytes);
    pending.clear();
  });
  draft.write(pending);
  draft.commit();
  return total;
}

uint64_t write_bytes(const fs::path& path, std::string_view bytes) {
  return write_file(path, [&](Sink sink) { sink(bytes); });
}

void reserve_standard_descriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(number, F_GETFD) < 0 && ::open("/", O_PATH) != number) throw failure("cannot open any file");
  }
}

void stop_writing_files() {
  names_mutex.lock();
  for (const fs::path& name : temporary_names) ::unlink(name.c_str());
}

}  // namespace fieldbake
