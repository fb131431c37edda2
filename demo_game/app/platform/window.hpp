// SDL's window and renderer, with Dear ImGui on top. All drawing goes through ImGui's draw lists.
#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>

#include "app/platform/fonts.hpp"
#include "app/platform/sprites.hpp"

namespace walk {

/// The layout is made for this size, and grows with the window.
inline constexpr SDL_Point design_size{1280, 720};

class Window {
 public:
  /// With no size, one that suits the display. Throws std::runtime_error if there is no display.
  explicit Window(std::optional<SDL_Point> size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// ImGui has seen it already.
  std::optional<SDL_Event> poll();

  void begin_picture();
  /// Hands the picture to SDL.
  void render();
  /// Between `render` and `present`. Throws std::runtime_error if the file cannot be written.
  void save_png(const std::string& path) const;
  void present();

  [[nodiscard]] bool full_screen() const;
  void set_full_screen(bool on);
  [[nodiscard]] int refresh_rate() const;
  /// Whether a page shows its stick and buttons.
  [[nodiscard]] bool has_touch() const { return has_touch_; }
  void set_touch(bool on) { has_touch_ = on; }
  Fonts& fonts() { return fonts_; }
  [[nodiscard]] const Sprites& sprites() const { return *sprites_; }

 private:
  struct Video {
    Video();
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() { SDL_Quit(); }
  };

  bool open(SDL_Point size, SDL_RendererFlags renderer);
  void fit_to_size();

  Video video_;
  std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
  std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer_{nullptr, SDL_DestroyRenderer};
  Fonts fonts_;
  std::optional<Sprites> sprites_;
  float scale_ = 0;
  float density_ = 0;
  bool has_touch_ = false;
};

}  // namespace walk
