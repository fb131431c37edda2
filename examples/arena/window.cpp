#include "arena/window.hpp"

#include <chrono>
#include <map>
#include <memory>
#include <stdexcept>
#include <utility>

#include "arena/shot_review.hpp"
#include "common/example.hpp"
#include "common/window.hpp"
#include "netcore/overlay.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr float scale = 18;  // pixels to a unit
const ImVec2 corner{16, 176};
constexpr float review_left = 300;
constexpr ImU32 white = IM_COL32(235, 235, 240, 255);

ImVec2 on_screen(Vec2 place) { return {corner.x + place.x.to_float() * scale, corner.y + place.y.to_float() * scale}; }
ImU32 colour_of(Team team) { return team == Team::red ? IM_COL32(240, 96, 88, 255) : IM_COL32(88, 160, 250, 255); }

Vec2 on_field(ImVec2 pixel) {
  return {Fixed::from_double((pixel.x - corner.x) / scale), Fixed::from_double((pixel.y - corner.y) / scale)};
}

void read_controls(const World& view, const Fighter& me, Arena::Input& input, ShotReview& review) {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  input.x = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
  input.y = keys[SDL_SCANCODE_S] - keys[SDL_SCANCODE_W];
  if (ImGui::GetIO().WantCaptureMouse) return;
  const Vec2 pointer = on_field(ImGui::GetMousePos());
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    input.rifle.press(pointer);
    review.note_shot(view, me, pointer);
  }
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
    input.aim = aim_along(pointer - me.position);
    input.fire.press();
  }
}

void draw_effect(const Arena::Event& effect) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.PushClipRect(corner, on_screen(field_size));
  if (const auto* spark = std::get_if<Spark>(&effect)) canvas.AddCircle(on_screen(*spark), 8, white);
  if (const auto* tracer = std::get_if<Tracer>(&effect)) {
    canvas.AddLine(on_screen(tracer->from), on_screen(tracer->to), IM_COL32(255, 190, 60, 255), 2);
  }
  canvas.PopClipRect();
}

void draw_field(const World& world, const Fighter& me) {
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.PushClipRect(corner, on_screen(field_size));
  canvas.AddRectFilled(corner, on_screen(field_size), IM_COL32(26, 30, 40, 255));
  for (const Slot& slot : world.shared.slots) {
    const Fighter* mate = slot.team == me.team ? fighter_of(world, slot.player) : nullptr;
    if (mate) canvas.AddCircleFilled(on_screen(mate->position), float{sight} * scale, IM_COL32(42, 48, 62, 255));
  }
  for (const auto& [id, entity] : world.entities()) {
    if (const auto* fighter = std::get_if<Fighter>(&entity)) {
      const ImVec2 centre = on_screen(fighter->position);
      canvas.AddCircleFilled(centre, fighter_radius.to_float() * scale, colour_of(fighter->team));
      if (fighter == &me) canvas.AddCircleFilled(centre, 3, white);
      if (fighter->shielded()) canvas.AddCircle(centre, scale * 0.8F, white);
      const float bar = scale * static_cast<float>(fighter->health) / full_health;
      canvas.AddLine({centre.x - scale / 2, centre.y - scale}, {centre.x - scale / 2 + bar, centre.y - scale}, white,
                     3);
    } else if (const auto* bullet = std::get_if<Bullet>(&entity)) {
      canvas.AddCircleFilled(on_screen(bullet->position), 3, colour_of(bullet->team));
    } else if (const auto* crate = std::get_if<Crate>(&entity)) {
      const ImVec2 centre = on_screen(crate->position);
      canvas.AddRectFilled({centre.x - 7, centre.y - 7}, {centre.x + 7, centre.y + 7}, IM_COL32(230, 190, 90, 255));
    }
  }
  canvas.PopClipRect();
}

void draw_status(const World& world, PlayerId me) {
  if (world.shared.phase != Phase::gathering) {
    const auto [red, blue] = world.shared.score;
    const Pouch* pouch = pouch_of(world, me);
    ImGui::Text("Red %d, blue %d. You have %d rounds.", red, blue, pouch ? pouch->rounds : 0);
    ImGui::TextDisabled("WASD runs. A click fires the rifle,\nand a right click a slow bullet.");
    return;
  }
  for (const Slot& slot : world.shared.slots) {
    const netcore::Player* player = world.player(slot.player);
    const ImColor colour{colour_of(slot.team)};
    if (player) ImGui::TextColored(colour, "%s %s", slot.ready ? "[ready]" : "[     ]", player->name.c_str());
  }
}

// The server's own check says which buttons are worth showing.
std::optional<Order> offer_orders(const World& world, PlayerId me, bool space) {
  std::optional<Order> chosen;
  for (const auto& [order, label] : {std::pair{Order::ready, "Ready (Space)"}, std::pair{Order::surrender, "Surrender"},
                                     std::pair{Order::shield, "Shield (Space)"}}) {
    if (!Arena::allows(world, me, order)) continue;
    if (ImGui::Button(label) || (space && order != Order::surrender)) chosen = order;
  }
  return chosen;
}

class Screen {
 public:
  explicit Screen(Client& client) : client_{client} {}

  void update() {
    client_.set_input(input_);
    client_.update(netcore::now());
    overlay_.update(client_, netcore::now());
    while (const auto notice = client_.poll()) overlay_.note(*notice);
    while (const auto fired = client_.poll_event()) {
      if (const auto* verdict = std::get_if<Verdict>(&fired->event)) review_.note_verdict(*verdict);
      if (!fired->cancelled) effects_.emplace(netcore::now(), fired->event);
    }
    effects_.erase(effects_.begin(), effects_.lower_bound(netcore::now() - 150ms));

    const World* world = client_.confirmed();
    if (world && world->finished()) result_ = result_of(world->shared);
    if (client_.why_out() && result_.empty()) throw std::runtime_error{client_.why_out()->text};
  }

  void draw() {
    ImGui::SetNextWindowPos({corner.x, 16});
    ImGui::SetNextWindowSize({field_size.x.to_float() * scale, corner.y - 32});
    ImGui::Begin("Arena", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize);
    ImGui::BeginGroup();
    const bool held_before = std::exchange(space_held_, SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_SPACE] != 0);
    const World* world = client_.view();
    if (const Fighter* me = world ? fighter_of(*world, client_.player()) : nullptr) {
      read_controls(*world, *me, input_, review_);
      draw_field(*world, *me);
      draw_status(*client_.predicted(), client_.player());
      const auto order = offer_orders(*client_.predicted(), client_.player(), space_held_ && !held_before);
      if (order) client_.send(*order);
    }
    for (const auto& [time, effect] : effects_) draw_effect(effect);
    ImGui::TextUnformatted(result_.c_str());
    ImGui::EndGroup();
    ImGui::SameLine(review_left);
    ImGui::BeginGroup();
    review_.draw();
    ImGui::EndGroup();
    ImGui::End();

    ImGui::SetNextWindowPos({on_screen(field_size).x + 16, 16}, ImGuiCond_Once);
    overlay_.draw_window(client_);
  }

 private:
  Client& client_;
  Arena::Input input_;
  bool space_held_ = false;
  netcore::Overlay overlay_;
  std::multimap<netcore::Time, Arena::Event> effects_;
  ShotReview review_;
  std::string result_;
};

}  // namespace

void play_in_window(Client& client, const std::function<void()>& each_picture) {
  example::Window window{"Arena", 1264, 624};
  Screen screen{client};
  while (example::keep_going() && example::Window::begin_picture()) {
    each_picture();
    screen.update();
    screen.draw();
    window.end_picture();
    client.wait(2ms);  // for a display that does not pace its pictures
  }
}

}  // namespace arena
