// One spelling for ImGui's SDL back ends, whose names and arguments changed between 1.86 and 1.92.
#pragma once

#include <SDL.h>
#include <imgui.h>
#include <imgui_internal.h>

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#if __has_include(<imgui_impl_sdlrenderer2.h>)
#include <imgui_impl_sdlrenderer2.h>
#define NETCORE_RENDERER(call) ImGui_ImplSDLRenderer2_##call
#else
#include <imgui_impl_sdlrenderer.h>
#define NETCORE_RENDERER(call) ImGui_ImplSDLRenderer_##call
#endif

namespace netcore::cli::imgui {

/// Before SDL starts.
inline void set_hints() {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint("SDL_IME_SHOW_UI", "1");  // Or an input method could not show its candidates.
}

inline void start(SDL_Window* window, SDL_Renderer* renderer) {
  [](auto* any_window, auto* any_renderer) {
    if constexpr (requires { ImGui_ImplSDL2_InitForSDLRenderer(any_window, any_renderer); }) {
      ImGui_ImplSDL2_InitForSDLRenderer(any_window, any_renderer);
    } else {
      ImGui_ImplSDL2_InitForSDLRenderer(any_window);
    }
  }(window, renderer);
  NETCORE_RENDERER(Init)(renderer);
}

inline void stop() {
  NETCORE_RENDERER(Shutdown)();
  ImGui_ImplSDL2_Shutdown();
}

/// From 1.92 on, ImGui keeps its textures up to date by itself.
inline void forget_fonts() {
#if IMGUI_VERSION_NUM < 19200
  NETCORE_RENDERER(DestroyFontsTexture)();
#endif
}

/// The size that it was added with.
inline float size_of(const ImFont& font) {
#if IMGUI_VERSION_NUM < 19200
  return font.FontSize;
#else
  return font.LegacySize;
#endif
}

/// While text input is on, a Chinese or Japanese input method takes the letter keys for itself.
inline void allow_text_input(bool allowed) {
  if (allowed == (SDL_IsTextInputActive() == SDL_TRUE)) return;
  allowed ? SDL_StartTextInput() : SDL_StopTextInput();
}

inline void take(const SDL_Event& event) {
  ImGui_ImplSDL2_ProcessEvent(&event);
#if IMGUI_VERSION_NUM >= 18700
  // ImGui spreads quick typing over several pictures, but Enter acts at once and must find the whole line.
  if (event.type == SDL_KEYDOWN && (event.key.keysym.sym == SDLK_RETURN || event.key.keysym.sym == SDLK_KP_ENTER)) {
    ImGui::GetIO().ConfigInputTrickleEventQueue = false;
  }
#endif
}

inline void new_frame() {
  NETCORE_RENDERER(NewFrame)();
  ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM >= 18700
  // The back end has just asked for the global position, which on X11 is stale after a program has moved the pointer.
  if (SDL_GetMouseFocus() != nullptr) {
    SDL_Point pointer{};
    SDL_GetMouseState(&pointer.x, &pointer.y);
    ImGui::GetIO().AddMousePosEvent(static_cast<float>(pointer.x), static_cast<float>(pointer.y));
  }
#endif
  ImGui::NewFrame();
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().ConfigInputTrickleEventQueue = true;
#endif
}

template <class DrawData>
void render(DrawData* data, [[maybe_unused]] SDL_Renderer* renderer) {
  // ImGuiIO::WantTextInput would say so a picture later, and the first letter would be lost.
  allow_text_input(ImGui::GetCurrentContext()->WantTextInputNextFrame == 1);
  if constexpr (requires { NETCORE_RENDERER(RenderDrawData)(data, renderer); }) {
    NETCORE_RENDERER(RenderDrawData)(data, renderer);
  } else {
    NETCORE_RENDERER(RenderDrawData)(data);
  }
}

}  // namespace netcore::cli::imgui
