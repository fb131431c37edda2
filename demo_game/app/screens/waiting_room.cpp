#include "app/screens/waiting_room.hpp"

#include <algorithm>
#include <utility>

#include "app/views/hud.hpp"
#include "app/views/results.hpp"

namespace walk {
namespace {

std::string what_comes_next(const World& world, const std::optional<Hosting>& hosting) {
  if (!world.settings().waiting_room) return "The next round starts in " + std::to_string(seconds_left(world));
  if (!hosting) return "The host starts the next round.";
  if (hosting->invite.address.starts_with("127.")) return "This machine is on no network, so no friend can join.";
  return "Friends join from their list, at " + hosting->invite.address +
         (hosting->code.empty() ? "" : ", or by " + hosting->code);
}

std::string ready_count(const World& world) {
  const Evening& evening = *world.shared.evening;
  const auto people = std::ranges::count_if(
      world.players(), [&](const netcore::Player& player) { return player.connected && !evening.is_bot(player.id); });
  const auto ready = std::ranges::count_if(
      world.players(), [&](const netcore::Player& player) { return player.connected && evening.is_ready(player.id); });
  return std::to_string(ready) + " of " + std::to_string(people) + " ready";
}

}  // namespace

void send_order(netcore::Client<Walk>& client, const Order& order) {
  for (std::size_t seat = 0; seat < client.players().size(); ++seat) client.send({.order = order}, seat);
}

void WaitingRoom::draw(Picture& picture, const Rect& area, const World& world, std::span<const PlayerId> own,
                       SDL_Keycode key, netcore::Client<Walk>& client, Route& route) {
  const std::optional<Hosting> hosting = route.hosting();
  const bool is_asked = world.settings().waiting_room && !client.players().empty();
  const Rect buttons =
      draw_results(picture.canvas, area, world, own, what_comes_next(world, hosting), hosting || is_asked);
  if (!hosting && !is_asked) return;

  const Panel panel{"waiting room", buttons, {}};
  const std::string count = world.settings().waiting_room ? ready_count(world) : "";
  if (!hosting) {
    const bool ready = world.shared.evening->is_ready(client.player());
    const KeyButton look{.key = "R", .label = ready ? "Not ready after all" : "Ready", .detail = count, .lit = !ready};
    if (key_button("ready", look, buttons.size()) || key == SDLK_r) send_order(client, order::Ready{!ready});
    return;
  }

  // Whoever has the Start button is waiting for nobody but the others.
  if (is_asked && std::exchange(hosted_round_, world.shared.round) != world.shared.round) {
    send_order(client, order::Ready{});
  }
  const ImVec2 half{widgets::share_of_line(2), buttons.height()};
  if (key_button("start", {.key = "G", .label = "Start", .detail = count, .lit = true}, half) || key == SDLK_g) {
    route.give(order::Start{});
  }
  ImGui::SameLine();
  picture.wants_next_round = key_button("next", {.key = "N", .label = "Map and length"}, half) || key == SDLK_n;
}

}  // namespace walk
