#include "support/system.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

namespace test_support {
namespace {

std::vector<std::string> inherited_with(const Environment& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!changes.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) variables.push_back(name + '=' + value);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool redirect(int stream, const char* path, int flags) {
  return dup2(open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR), stream) == stream;
}

}  // namespace

Child start_child(ChildPlan plan) {
  // The parent may have threads, so the child must not allocate: all that it needs is made here.
  std::vector<std::string> variables = inherited_with(plan.environment);
  const std::vector<char*> argv = pointers_to(plan.command);
  const std::vector<char*> envp = pointers_to(variables);

  const pid_t child = fork();
  if (child < 0) throw std::system_error{errno, std::generic_category(), "cannot start " + plan.command.front()};
  if (child > 0) return child;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const bool ready = redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
                     redirect(STDOUT_FILENO, plan.output_file.c_str(), O_WRONLY | O_CREAT) &&
                     redirect(STDERR_FILENO, plan.error_file.c_str(), O_WRONLY | O_CREAT) &&
                     (plan.working_dir.empty() || chdir(plan.working_dir.c_str()) == 0);
  if (ready) execvpe(argv[0], argv.data(), envp.data());
  _exit(127);
}

void signal_child(Child child, Signal signal) {
  constexpr std::array numbers{SIGINT, SIGTERM, SIGKILL, SIGSTOP, SIGCONT};
  kill(static_cast<pid_t>(child), numbers.at(static_cast<std::size_t>(signal)));
}

std::optional<int> reap_child(Child child, bool wait) {
  int status = 0;
  if (waitpid(static_cast<pid_t>(child), &status, wait ? 0 : WNOHANG) != child) return std::nullopt;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool is_private(const std::string& path) {
  using std::filesystem::perms;
  return std::filesystem::status(path).permissions() == (perms::owner_read | perms::owner_write);
}

}  // namespace test_support
