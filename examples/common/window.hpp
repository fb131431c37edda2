// An SDL window with Dear ImGui in it.
#pragma once

#include "cli/imgui_backend.hpp"

namespace example {

class Window {
 public:
  /// Throws std::runtime_error if there is no display.
  Window(const char* title, int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// False once the window has been closed.
  static bool begin_picture();
  void end_picture();

 private:
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
};

}  // namespace example
