#include "app/platform/window.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "app/platform/host.hpp"
#include "app/views/theme.hpp"
#include "cli/imgui_backend.hpp"

namespace walk {
namespace {

constexpr float tile_size = 24;
constexpr float least_scale = 0.75F;

[[noreturn]] void fail(const std::string& what) { throw std::runtime_error{what + ": " + SDL_GetError()}; }

// In eighths, so that dragging a corner does not bake the fonts again in every picture.
float scale_to_fit(SDL_Point layout, int width, int height) {
  const float fit = std::min(static_cast<float>(width) / static_cast<float>(layout.x),
                             static_cast<float>(height) / static_cast<float>(layout.y));
  return std::floor(fit * 8) / 8;
}

// Only a page can be too small for the design. Its text stays readable, and the screens make do with less room.
float scale_for(int width, int height) {
  const float scale = scale_to_fit(design_size, width, height);
  if (scale >= least_scale || !in_browser) return std::max(scale, least_scale);
  const float upright = std::min(scale_to_fit({440, 720}, width, height), 1.0F);
  const float sideways = std::min(scale_to_fit({1000, 516}, width, height), least_scale);
  return std::max({upright, sideways, 0.5F});
}

SDL_Point size_for_display() {
  SDL_Rect display{};
  SDL_GetDisplayUsableBounds(0, &display);
  const float scale = std::max(scale_for(display.w * 3 / 4, display.h * 3 / 4), 1.0F);
  return {static_cast<int>(design_size.x * scale), static_cast<int>(design_size.y * scale)};
}

bool has_display() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "dummy" && driver != "offscreen";
}

// Where OpenGL runs on the CPU, SDL's own software renderer draws these flat pictures faster.
bool is_emulated(SDL_Renderer* renderer) {
  constexpr unsigned gl_renderer = 0x1F01;
  SDL_RendererInfo info{};
  SDL_GetRendererInfo(renderer, &info);
  if (!std::string_view{info.name}.starts_with("opengl")) return false;
  const auto get_string = reinterpret_cast<const char* (*)(unsigned)>(SDL_GL_GetProcAddress("glGetString"));
  const char* name = get_string != nullptr ? get_string(gl_renderer) : nullptr;
  return name != nullptr && std::string_view{name}.starts_with("llvmpipe");
}

void translate_clipboard() {
#if IMGUI_VERSION_NUM < 19200
  ImGui::GetIO().SetClipboardTextFn = [](void*, const char* text) {
    SDL_SetClipboardText(without_stand_ins(text).c_str());
  };
  ImGui::GetIO().GetClipboardTextFn = [](void*) {
    static std::string text;
    const std::unique_ptr<char, decltype(&SDL_free)> copied{SDL_GetClipboardText(), SDL_free};
    text = drawable(copied ? copied.get() : "");
    return text.c_str();
  };
#endif
}

}  // namespace

Window::Video::Video() {
  netcore::cli::imgui::set_hints();
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail("cannot open a display (SDL_VIDEODRIVER=dummy plays without one)");
  if (!has_display() && SDL_getenv("SDL_VIDEODRIVER") == nullptr)
    std::cerr << "there is no display: playing off screen\n";
}

Window::Window(std::optional<SDL_Point> size) {
  const SDL_Point wanted = size ? *size : size_for_display();
  if (!has_display() || !open(wanted, SDL_RENDERER_PRESENTVSYNC) || is_emulated(renderer_.get())) {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (!open(wanted, SDL_RENDERER_SOFTWARE)) fail("cannot open a window");
  }
  // Only now, as SDL may have replaced the window to suit the renderer.
  SDL_SetWindowTitle(window_.get(), "Walk: frame sync and state sync");
  if (!in_browser) {
    SDL_SetWindowMinimumSize(window_.get(), static_cast<int>(design_size.x * least_scale),
                             static_cast<int>(design_size.y * least_scale));
  }
  SDL_ShowWindow(window_.get());

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  netcore::cli::imgui::start(window_.get(), renderer_.get());
  translate_clipboard();
}

bool Window::open(SDL_Point size, SDL_RendererFlags renderer) {
  renderer_.reset();
  window_.reset(SDL_CreateWindow("", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
                                 SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  if (window_) renderer_.reset(SDL_CreateRenderer(window_.get(), -1, renderer));
  return renderer_ != nullptr;
}

Window::~Window() {
  netcore::cli::imgui::stop();
  ImGui::DestroyContext();
}

std::optional<SDL_Event> Window::poll() {
  SDL_Event event;
  if (SDL_PollEvent(&event) == 0) return std::nullopt;
  event.type == SDL_TEXTINPUT ? type_into_imgui(event.text.text) : netcore::cli::imgui::take(event);
  return event;
}

void Window::fit_to_size() {
  SDL_Point units{};
  SDL_Point pixels{};
  SDL_GetWindowSize(window_.get(), &units.x, &units.y);
  SDL_GetRendererOutputSize(renderer_.get(), &pixels.x, &pixels.y);
  const float scale = scale_for(units.x, units.y);
  const float density = std::max(static_cast<float>(pixels.x) / static_cast<float>(std::max(units.x, 1)), 1.0F);
  if (scale == scale_ && density == density_) return;

  scale_ = scale;
  density_ = density;
  sprites_.emplace(renderer_.get(), tile_size * scale, density);
  SDL_RenderSetScale(renderer_.get(), density, density);
  ImGui::GetIO().FontGlobalScale = 1 / density;
  apply_theme(scale);
}

void Window::begin_picture() {
  fit_to_size();
  if (fonts_.bake(scale_ * density_)) netcore::cli::imgui::forget_fonts();
  netcore::cli::imgui::new_frame();
}

void Window::render() {
  ImGui::Render();
  const ImColor backdrop{colour::backdrop};
  const auto byte = [](float share) { return static_cast<Uint8>(std::lround(share * 255)); };
  SDL_SetRenderDrawColor(renderer_.get(), byte(backdrop.Value.x), byte(backdrop.Value.y), byte(backdrop.Value.z), 255);
  SDL_RenderClear(renderer_.get());
  netcore::cli::imgui::render(ImGui::GetDrawData(), renderer_.get());
}

void Window::save_png(const std::string& path) const {
  constexpr int bytes_per_pixel = 3;
  SDL_Point size{};
  SDL_GetRendererOutputSize(renderer_.get(), &size.x, &size.y);
  const int pitch = size.x * bytes_per_pixel;
  std::vector<unsigned char> pixels(static_cast<std::size_t>(pitch) * static_cast<std::size_t>(size.y));
  if (SDL_RenderReadPixels(renderer_.get(), nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), pitch) != 0) {
    fail("cannot read the picture");
  }

  std::ofstream file{path, std::ios::binary};
  const auto write = [](void* to, void* data, int count) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(data), count);
  };
  if (stbi_write_png_to_func(write, &file, size.x, size.y, bytes_per_pixel, pixels.data(), pitch) == 0 ||
      !file.flush()) {
    throw std::runtime_error{"cannot write " + path + ": " + std::strerror(errno)};
  }
}

void Window::present() { SDL_RenderPresent(renderer_.get()); }

bool Window::full_screen() const { return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0; }

void Window::set_full_screen(bool on) {
  SDL_SetWindowFullscreen(window_.get(), on ? static_cast<Uint32>(SDL_WINDOW_FULLSCREEN_DESKTOP) : 0);
}

int Window::refresh_rate() const {
  SDL_DisplayMode mode{};
  SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window_.get()), &mode);
  return std::max(mode.refresh_rate, 60);
}

}  // namespace walk
