#include "crates/window.hpp"

#include <chrono>
#include <cmath>
#include <stdexcept>
#include <string>

#include "common/example.hpp"
#include "common/window.hpp"
#include "netcore/overlay.hpp"

namespace crates {
namespace {

constexpr float scale = 15;  // pixels to a metre
const ImVec2 centre_spot{16 + half_length * scale, 56 + half_width* scale};
constexpr ImU32 white = IM_COL32(235, 235, 240, 255);
constexpr ImU32 chalk = IM_COL32(70, 96, 80, 255);
constexpr std::array<ImU32, 2> team_colours{IM_COL32(240, 96, 88, 255), IM_COL32(88, 160, 250, 255)};

ImVec2 on_screen(float x, float y) { return {centre_spot.x + x * scale, centre_spot.y + y * scale}; }

// A point that is fixed to the body.
ImVec2 on_body(const Body& body, float x, float y) {
  const auto angle = static_cast<float>(body.angle.radians());
  return on_screen(body.x.to_float() + x * std::cos(angle) - y * std::sin(angle),
                   body.y.to_float() + x * std::sin(angle) + y * std::cos(angle));
}

void draw_pitch(ImDrawList& canvas) {
  canvas.AddRectFilled(on_screen(-half_length, -half_width), on_screen(half_length, half_width),
                       IM_COL32(28, 48, 38, 255));
  canvas.AddLine(on_screen(0, -half_width), on_screen(0, half_width), chalk, 2);
  canvas.AddCircle(centre_spot, 3 * scale, chalk, 0, 2);
  canvas.AddLine(on_screen(-half_length, -half_goal), on_screen(-half_length, half_goal), team_colours[0], 8);
  canvas.AddLine(on_screen(half_length, -half_goal), on_screen(half_length, half_goal), team_colours[1], 8);
}

void draw_bodies(ImDrawList& canvas, const World& world, PlayerId me) {
  for (const auto& [id, body] : world.entities()) {
    if (body.kind == Kind::crate) {
      const float half = half_crate;
      const ImU32 wood = Crates::predicts(world, me, body) ? IM_COL32(244, 204, 110, 255) : IM_COL32(176, 132, 72, 255);
      canvas.AddQuadFilled(on_body(body, -half, -half), on_body(body, half, -half), on_body(body, half, half),
                           on_body(body, -half, half), wood);
    } else if (body.kind == Kind::ball) {
      canvas.AddCircleFilled(on_body(body, 0, 0), radius * scale, white);
      canvas.AddCircleFilled(on_body(body, radius / 2, 0), 3, IM_COL32_BLACK);
    } else {
      canvas.AddCircleFilled(on_body(body, 0, 0), radius * scale, team_colours.at(team_of(id.spawner)));
      if (id.spawner == me) canvas.AddCircleFilled(on_body(body, 0, 0), 4, white);
    }
  }
}

Crates::Input read_keys() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto held = [keys](SDL_Scancode letter, SDL_Scancode arrow) { return keys[letter] | keys[arrow]; };
  return {held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
          held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP)};
}

}  // namespace

void play_in_window(Client& client, const std::function<void()>& each_picture) {
  example::Window window{"Crates", 1264, 492};
  netcore::Overlay overlay;
  std::string news = "WASD or the arrows push. Bright crates are predicted.";
  while (example::keep_going() && example::Window::begin_picture()) {
    each_picture();
    client.set_input(read_keys());
    client.update(netcore::now());
    overlay.update(client, netcore::now());
    while (const auto notice = client.poll()) overlay.note(*notice);
    while (const auto goal = client.poll_event()) news = goal->event == 0 ? "Red scored!" : "Blue scored!";
    if (client.why_out()) throw std::runtime_error{client.why_out()->text};

    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    draw_pitch(canvas);
    if (const World* world = client.view()) {
      draw_bodies(canvas, *world, client.player());
      const auto [red, blue] = world->shared;
      const std::string status = "Red " + std::to_string(red) + ", blue " + std::to_string(blue) + ".   " + news;
      canvas.AddText({16, 22}, white, status.c_str());
    }
    ImGui::SetNextWindowPos({on_screen(half_length, 0).x + 16, 16}, ImGuiCond_Once);
    overlay.draw_window(client);
    window.end_picture();
    client.wait(std::chrono::milliseconds{2});  // for a display that does not pace its pictures
  }
}

}  // namespace crates
