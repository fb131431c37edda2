#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <thread>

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

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

Process::Process(Arguments command, const Environment& environment, const std::string& working_dir)
    : name_{command.at(0)} {
  // The parent may have threads, so the child must not allocate: all that it needs is made here.
  std::vector<std::string> variables = inherited_with(environment);
  const std::vector<char*> argv = pointers_to(command);
  const std::vector<char*> envp = pointers_to(variables);
  const std::string out = capture_.file("out");
  const std::string err = capture_.file("err");

  id_ = fork();
  if (id_ < 0) throw std::system_error{errno, std::generic_category(), "cannot start " + name_};
  if (id_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const bool ready = redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
                     redirect(STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT) &&
                     redirect(STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT) &&
                     (working_dir.empty() || chdir(working_dir.c_str()) == 0);
  if (ready) execvpe(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  if (!running()) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void Process::signal(int number) {
  if (running()) kill(id_, number);
}

int Process::wait(std::chrono::milliseconds limit) {
  if (!eventually([this] { return !running(); }, limit)) fail("did not end");
  return *status_;
}

int Process::stop() {
  signal(SIGTERM);
  return wait();
}

std::string Process::output() const { return read_file(capture_.file("out")); }

std::string Process::errors() const { return read_file(capture_.file("err")); }

std::string Process::last_error_line() const {
  const std::vector<std::string> lines = lines_of(errors());
  return lines.empty() ? "" : lines.back();
}

std::string Process::wait_for_output(std::string_view text, std::chrono::milliseconds limit) {
  return wait_for_line(capture_.file("out"), text, limit);
}

std::string Process::wait_for_error(std::string_view text, std::chrono::milliseconds limit) {
  return wait_for_line(capture_.file("err"), text, limit);
}

std::string Process::wait_for_line(const std::string& file, std::string_view text, std::chrono::milliseconds limit) {
  std::optional<std::string> found;
  const auto settled = [&] {
    const bool ended = !running();  // Asked first, so that its last words are read.
    for (const std::string& line : lines_of(read_file(file))) {
      if (!found && line.find(text) != std::string::npos) found = line;
    }
    return found || ended;
  };
  eventually(settled, limit);
  if (!found) fail("never wrote \"" + std::string{text} + '"');
  return *found;
}

void Process::fail(const std::string& what) const {
  throw std::runtime_error{name_ + ' ' + what + "\nstandard output:\n" + output() + "standard error:\n" + errors()};
}

}  // namespace test_support
