#include <poll.h>

#include <algorithm>
#include <ctime>

#include "platform/wait.hpp"

namespace netcore::platform {
namespace {

timespec to_timespec(Duration duration) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(duration);
  return {.tv_sec = static_cast<std::time_t>(seconds.count()),
          .tv_nsec = static_cast<long>((duration - seconds).count())};
}

}  // namespace

void sleep_for(Duration duration) {
  const timespec span = to_timespec(duration);
  nanosleep(&span, nullptr);
}

void wait_for(const WaitSet& set) {
  if (set.limit <= Duration::zero()) return;
  std::vector<pollfd> watched;
  watched.reserve(set.handles.size());
  for (const std::intptr_t handle : set.handles) watched.push_back({.fd = static_cast<int>(handle), .events = POLLIN});
#ifdef NETCORE_LINUX_CALLS
  const timespec timeout = to_timespec(set.limit);
  ppoll(watched.data(), watched.size(), &timeout, nullptr);
#else
  poll(watched.data(), static_cast<nfds_t>(watched.size()), whole_milliseconds(set.limit));
#endif
}

}  // namespace netcore::platform
