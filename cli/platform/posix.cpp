#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/platform/platform.hpp"

namespace netcore::cli::platform {

void prepare_process() {
  for (const int stop : {SIGINT, SIGTERM}) std::signal(stop, [](int /*signal*/) { stop_signal_came = true; });
  // Neither a reader that goes away nor a limit on the size of files must end a match.
  for (const int failed_write : {SIGPIPE, SIGXFSZ}) std::signal(failed_write, SIG_IGN);
}

void catch_reload_signal() {
  std::signal(SIGHUP, [](int /*signal*/) { reload_signal_came = true; });
}

void with_private_files(const std::function<void()>& work) {
  const mode_t usual = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  work();
  umask(usual);
}

void leave_own_console() {}

std::FILE* open_locked(const std::filesystem::path& path) {
  std::FILE* const file = std::fopen(path.c_str(), "ae");
  if (file != nullptr && flock(fileno(file), LOCK_EX | LOCK_NB) == 0) return file;
  const int cause = errno;
  if (file != nullptr) std::fclose(file);
  if (cause == EWOULDBLOCK) return nullptr;
  throw std::system_error{cause, std::generic_category(), "cannot lock " + path.string()};
}

std::filesystem::path user_folder(UserFolder kind) {
  const char* const chosen = std::getenv(kind == UserFolder::settings ? "XDG_CONFIG_HOME" : "XDG_DATA_HOME");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  const char* const home = std::getenv("HOME");
  if (home == nullptr) return {};
#ifdef __APPLE__
  return std::filesystem::path{home} / "Library/Application Support";
#else
  return std::filesystem::path{home} / (kind == UserFolder::settings ? ".config" : ".local/share");
#endif
}

// The usual limit is 1,024 files.
void allow_sockets(int count) {
  constexpr rlim_t other_files = 32;
  const rlim_t needed = static_cast<rlim_t>(count) + other_files;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) return;
  limit.rlim_cur = needed;
  if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    throw std::runtime_error{std::to_string(count) + " sockets need " + std::to_string(needed) +
                             " open files, but the limit is " + std::to_string(limit.rlim_max)};
  }
}

void keep_port_to_self(std::intptr_t socket) {
  const int yes = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

void give_back_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

int run_child(const std::vector<std::string>& command) {
  std::vector<std::string> words = command;
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  const pid_t child = fork();
  if (child == 0) {
    execvp(pointers.front(), pointers.data());
    _exit(127);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    throw std::system_error{errno, std::generic_category(), "cannot run " + command.front()};
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void kill_self() {
  std::raise(SIGKILL);
  std::abort();
}

}  // namespace netcore::cli::platform
