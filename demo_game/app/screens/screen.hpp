// What the app asks of whatever fills the window behind the menu.
#pragma once

#include <SDL.h>

#include <string>

#include "app/platform/controls.hpp"
#include "app/platform/window.hpp"
#include "app/play/effects.hpp"
#include "app/play/trace.hpp"
#include "app/views/theme.hpp"

namespace walk {

/// What a screen draws one picture with.
struct Picture {
  Window& window;
  ImDrawList& canvas;              ///< Behind all of ImGui's windows.
  SDL_Keycode key = SDLK_UNKNOWN;  ///< Pressed since the last picture, and not for walking.
  Shown shown;                     ///< For the screen to fill in.
  bool wants_next_round = false;   ///< The screen asks for that page of the menu.
};

class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  /// Throws, with the cause for people, if the screen cannot go on.
  virtual void update(Controls& controls, netcore::Time now) = 0;
  /// The part of the time between pictures that is left over.
  virtual void idle_until(netcore::Time until) = 0;
  /// `bar` is what the Menu button leaves of the top of the window.
  virtual void draw(Picture& picture, Rect bar, Rect area) = 0;

  /// Whether the keys go to the walkers.
  [[nodiscard]] virtual bool steers() const { return false; }
  /// Whether the keys, Esc among them, go to a text.
  [[nodiscard]] virtual bool typing() const { return false; }

  Effects effects;
};

}  // namespace walk
