#include "platform/wait.hpp"

#include "platform/windows/system.hpp"
// It needs the headers above.
#include <mmsystem.h>

namespace netcore::platform {
namespace {

// By default a sleep lasts a multiple of 15.6 ms, which is most of a tick at 60 Hz.
void sharpen_timers() { [[maybe_unused]] static const MMRESULT asked = timeBeginPeriod(1); }

}  // namespace

void sleep_for(Duration duration) {
  sharpen_timers();
  Sleep(static_cast<DWORD>(whole_milliseconds(duration)));
}

void wait_for(const WaitSet& set) {
  if (set.limit <= Duration::zero()) return;
  if (set.handles.empty()) return sleep_for(set.limit);  // WSAPoll would refuse.
  sharpen_timers();
  std::vector<WSAPOLLFD> watched;
  watched.reserve(set.handles.size());
  for (const std::intptr_t handle : set.handles) {
    watched.push_back({.fd = static_cast<SOCKET>(handle), .events = POLLRDNORM});
  }
  WSAPoll(watched.data(), static_cast<ULONG>(watched.size()), whole_milliseconds(set.limit));
}

}  // namespace netcore::platform
