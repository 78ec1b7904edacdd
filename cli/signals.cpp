#include "signals.h"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

#include "core/error.h"
#include "core/file.h"

namespace fieldbake {
namespace {

namespace fs = std::filesystem;

std::mutex folders_mutex;
std::set<fs::path> folders;

void remove_folder(const fs::path& folder) {
  // Other threads may still be putting files into it.
  std::error_code error;
  for (int tries = 0; tries < 10 && fs::exists(folder, error); ++tries) fs::remove_all(folder, error);
}

volatile std::sig_atomic_t exit_code = 0;

[[noreturn]] void stop(int code, const std::string& message) {
  folders_mutex.lock();  // for good, so that a second thread that comes here only waits
  stop_writing_files();
  for (const fs::path& folder : folders) remove_folder(folder);

  // Nobody may be reading standard error, and another thread may be stuck there with stdio's lock.
  exit_code = code;
  std::signal(SIGALRM, [](int) { _exit(exit_code); });
  const itimerval soon{.it_value = {.tv_usec = 200'000}};
  setitimer(ITIMER_REAL, &soon, nullptr);
  const std::string line = fmt::format("{}fieldbake: {}\n", isatty(STDERR_FILENO) == 1 ? "\n" : "", message);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  _exit(code);
}

[[noreturn]] void wait_for_signal(sigset_t signals) {
  int number = 0;
  while (sigwait(&signals, &number) != 0) continue;
  stop(128 + number, "stopped");
}

/// oneTBB's workers start one another, and where the system refuses a thread they throw with nobody to catch.
[[noreturn]] void stop_on_uncaught_error() {
  if (!std::current_exception()) std::abort();
  stop(int(Fault::kWork), fmt::format("error: {}; if the system is short of threads, lower --threads",
                                      current_error().diagnostics().front().message));
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {  // unless it runs under nohup
    std::signal(SIGHUP, SIG_DFL);
    sigaddset(&signals, SIGHUP);
  }
  std::set_terminate(stop_on_uncaught_error);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(wait_for_signal, signals).detach();
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  std::string name = fs::path(parent && *parent != 0 ? parent : "/tmp") / "fieldbake-XXXXXX";
  const std::scoped_lock lock(folders_mutex);
  if (!mkdtemp(name.data()))
    throw failure(fmt::format("cannot make the folder {}: {}", name, std::strerror(errno)));
  folders.insert(path_ = name);
}

TemporaryFolder::~TemporaryFolder() {
  const std::scoped_lock lock(folders_mutex);
  remove_folder(path_);
  folders.erase(path_);
}

}  // namespace fieldbake
