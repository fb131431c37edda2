#include "common/window.hpp"

#include <stdexcept>
#include <string>

namespace example {

Window::Window(const char* title, int width, int height) {
  netcore::cli::imgui::set_hints();
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(width, height, 0, &window_, &renderer_) != 0) {
    throw std::runtime_error{std::string{"cannot open a window: "} + SDL_GetError()};
  }
  SDL_SetWindowTitle(window_, title);
  SDL_RenderSetVSync(renderer_, 1);
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  netcore::cli::imgui::start(window_, renderer_);
}

Window::~Window() {
  netcore::cli::imgui::stop();
  ImGui::DestroyContext();
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

bool Window::begin_picture() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0; netcore::cli::imgui::take(event)) {
    if (event.type == SDL_QUIT) return false;
  }
  netcore::cli::imgui::new_frame();
  return true;
}

void Window::end_picture() {
  ImGui::Render();
  SDL_SetRenderDrawColor(renderer_, 14, 16, 22, 255);
  SDL_RenderClear(renderer_);
  netcore::cli::imgui::render(ImGui::GetDrawData(), renderer_);
  SDL_RenderPresent(renderer_);
}

}  // namespace example
