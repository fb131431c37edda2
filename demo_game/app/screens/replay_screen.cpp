#include "app/screens/replay_screen.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <thread>

#include "app/views/hud.hpp"
#include "app/views/results.hpp"
#include "app/views/world_view.hpp"

namespace walk {
namespace {

constexpr double slowest = 0.25;
constexpr double fastest = 16;

}  // namespace

ReplayScreen::ReplayScreen(const std::string& path)
    : title_{std::filesystem::path{path}.filename().string()},
      replay_{path},
      before_{replay_.world()},
      shown_{before_} {
  if (replay_.info().cut_at) effects.announce("This file is cut off. It plays up to there.");
}

void ReplayScreen::update(Controls& /*controls*/, netcore::Time now) {
  const double seconds = std::chrono::duration<double>{now - std::exchange(last_update_, now)}.count();
  if (playing_) share_of_tick_ += std::min(seconds, 0.25) * speed_ * replay_.info().tick_rate;
  for (; share_of_tick_ > 1; share_of_tick_ -= 1) step();
  blend();
  followed_ = neighbour_of(shown_, followed_, 0);
  effects.update(&shown_, now);
}

void ReplayScreen::idle_until(netcore::Time until) { std::this_thread::sleep_until(until); }

void ReplayScreen::step() {
  before_ = replay_.world();
  if (!replay_.step()) {
    playing_ = false;
    return;
  }
  for (const Walk::Event& event : replay_.events()) effects.add({replay_.tick(), event}, before_, {&followed_, 1});
}

void ReplayScreen::seek(netcore::Tick tick) {
  replay_.seek(tick);
  before_ = replay_.world();
  share_of_tick_ = 1;
}

void ReplayScreen::blend() {
  shown_ = replay_.world();
  const Fixed share = Fixed::from_double(share_of_tick_);
  for (auto& [id, entity] : shown_.entities()) {
    auto* walker = std::get_if<Walker>(&entity);
    const Walker* earlier = walker != nullptr ? find_walker(before_, id.spawner) : nullptr;
    if (earlier == nullptr || !within(earlier->position, walker->position, Fixed{2 * dash_length})) continue;
    walker->position = earlier->position + (walker->position - earlier->position) * share;
  }
}

void ReplayScreen::draw(Picture& picture, Rect bar, Rect area) {
  ImDrawList& canvas = picture.canvas;
  const ImU32 accent = widgets::colour_of(netcore::Feed::frame);
  picture.window.fonts().need(title_);
  need_characters(picture.window.fonts(), shown_, effects);
  draw_round_clock(canvas, bar.cut_right(px(200)).inset(px(8), 0), shown_);
  write(canvas, bar, title_, Face::body, colour::quiet);

  draw_card(canvas, area, colour::panel);
  draw_pane_header(canvas, area.cut_top(px(36)), "Replay", "The file holds inputs. The rules play the match again.",
                   accent);
  {
    const Panel panel{"replay", area.cut_bottom(px(86)), {px(12), px(12)}};
    draw_seek_bar();
    draw_buttons(picture.key);
  }

  const Scene scene{.world = shown_, .effects = effects, .sprites = picture.window.sprites(), .own = {&followed_, 1}};
  const Walker* walker = find_walker(shown_, followed_);
  draw_world(canvas, area, scene, walker != nullptr ? point_of(walker->position) : ImVec2{});
  const Rect corners = area.inset(px(8), px(8));
  draw_minimap(canvas, corners, scene, accent);
  const bool all_scores = SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_TAB] != 0;
  draw_scores(canvas, corners, shown_, scene.own, all_scores);
  if (!all_scores) {
    draw_chat(canvas, corners, effects, false);
    draw_banner(canvas, area, effects);
    if (is_between_rounds(shown_)) draw_results(canvas, area, shown_, scene.own, "", false);
  }

  picture.shown = {.screen = "replay",
                   .mode = netcore::Mode::frame,
                   .me = followed_,
                   .panes = {{netcore::Feed::frame, replay_.tick(), &shown_}}};
}

void ReplayScreen::draw_seek_bar() {
  const std::int64_t first = replay_.first_tick().value;
  const std::int64_t last = replay_.last_tick().value;
  const int rate = replay_.info().tick_rate;
  std::int64_t tick = replay_.tick().value;
  const std::string label = clock_text(tick / rate) + " of " + clock_text(last / rate) + "     frame %lld";
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::SliderScalar("##seek", ImGuiDataType_S64, &tick, &first, &last, label.c_str(), ImGuiSliderFlags_NoInput)) {
    seek({tick});
  }
}

void ReplayScreen::draw_buttons(SDL_Keycode key) {
  const auto button = [key](SDL_Keycode its_key, const KeyButton& look, float width) {
    const bool clicked = key_button(SDL_GetKeyName(its_key), look, {px(width), px(32)});
    ImGui::SameLine();
    return clicked || key == its_key;
  };
  const auto caption = [](const std::string& text, float width) {
    ImGui::Dummy({px(width), px(32)});
    write(*ImGui::GetWindowDrawList(), {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, text, Face::body,
          colour::text, middle);
    ImGui::SameLine();
  };

  if (button(SDLK_SPACE, {.key = "Space", .label = playing_ ? "Pause" : "Play", .lit = true}, 120)) {
    playing_ = !playing_;
    if (playing_ && replay_.tick() == replay_.last_tick()) seek(replay_.first_tick());
  }
  if (button(SDLK_COMMA, {.key = "Comma", .label = "Step back"}, 152)) {
    playing_ = false;
    seek(replay_.tick() - 1);
  }
  if (button(SDLK_PERIOD, {.key = "Dot", .label = "Step"}, 92)) {
    playing_ = false;
    step();
    share_of_tick_ = 1;
  }

  caption("", 24);
  if (button(SDLK_DOWN, {.key = "Down", .label = "Slower"}, 120)) speed_ = std::max(speed_ / 2, slowest);
  caption(widgets::decimal(speed_, speed_ < 1 ? 2 : 0) + "\u00D7", 48);
  if (button(SDLK_UP, {.key = "Up", .label = "Faster"}, 100)) speed_ = std::min(speed_ * 2, fastest);

  caption("", 24);
  if (button(SDLK_LEFT, {.key = "Left", .label = "Previous"}, 124)) followed_ = neighbour_of(shown_, followed_, -1);
  caption(followed_ ? "Following " + name_of(shown_, followed_) : "Nobody is playing", 220);
  if (button(SDLK_RIGHT, {.key = "Right", .label = "Next"}, 104)) followed_ = neighbour_of(shown_, followed_, 1);
}

}  // namespace walk
