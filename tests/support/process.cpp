#include "support/process.hpp"

#include <stdexcept>
#include <thread>

namespace test_support {

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

Process::Process(Arguments command, const Environment& environment, const std::string& working_dir)
    : name_{command.at(0)},
      plan_{std::move(command), environment, working_dir, capture_.file("out"), capture_.file("err")},
      child_{start_child(plan_)} {}

Process::~Process() {
  if (!running()) return;
  signal_child(child_, Signal::kill);
  reap_child(child_, true);
}

bool Process::running() {
  if (!status_) status_ = reap_child(child_, false);
  return !status_;
}

void Process::signal(Signal signal) {
  if (running()) signal_child(child_, signal);
}

int Process::wait(std::chrono::milliseconds limit) {
  if (!eventually([this] { return !running(); }, limit)) fail("did not end");
  return *status_;
}

int Process::stop() {
  signal(Signal::terminate);
  return wait();
}

void Process::restart() {
  wait();
  status_.reset();
  child_ = start_child(plan_);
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
