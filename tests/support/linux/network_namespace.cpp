#include "support/network_namespace.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <future>
#include <stdexcept>

namespace test_support {
namespace {

int open_current_namespace() { return open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC); }

}  // namespace

bool NetworkNamespace::available() {
  return std::async(std::launch::async, [] { return unshare(CLONE_NEWNET) == 0; }).get();
}

NetworkNamespace::NetworkNamespace() : outer_{open_current_namespace()} {
  if (unshare(CLONE_NEWNET) != 0) throw std::runtime_error{"cannot make a network namespace"};
  handle_ = open_current_namespace();
  ip({"link", "set", "lo", "up"});
}

NetworkNamespace::~NetworkNamespace() {
  setns(outer_, CLONE_NEWNET);
  close(handle_);
  close(outer_);
}

void NetworkNamespace::enter() const {
  if (setns(handle_, CLONE_NEWNET) != 0) throw std::runtime_error{"cannot enter a network namespace"};
}

void NetworkNamespace::ip(Arguments words) const {
  words.insert(words.begin(), "ip");
  std::async(std::launch::async, [&] {
    enter();
    Process command{words};
    if (command.wait() != 0) throw std::runtime_error{"ip failed: " + command.errors()};
  }).get();
}

std::string NetworkNamespace::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(handle_);
}

}  // namespace test_support
