// What the demo runs in: a system of its own, or a browser's page.
#pragma once

#include <thread>

#include "netcore/types.hpp"

namespace walk {

/// A page has no UDP, no threads and no files that the player can see. It must never wait: nothing arrives until it
/// has returned to the browser.
#ifdef __EMSCRIPTEN__
inline constexpr bool in_browser = true;
#else
inline constexpr bool in_browser = false;
#endif

/// In a page it returns at once.
inline void sleep_until(netcore::Time time) {
  if constexpr (!in_browser) std::this_thread::sleep_until(time);
}

}  // namespace walk
