#include "signals.h"

#include <fmt/core.h>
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

[[noreturn]] void wait_for_signal(sigset_t signals) {
  int number = 0;
  while (sigwait(&signals, &number) != 0) continue;
  folders_mutex.lock();
  stop_writing_files();
  for (const fs::path& folder : folders) remove_folder(folder);
  std::fputs(isatty(STDERR_FILENO) == 1 ? "\nfieldbake: stopped\n" : "fieldbake: stopped\n", stderr);
  _exit(128 + number);
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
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
