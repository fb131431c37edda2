#include "app/screens/lab.hpp"

#include <cfloat>

#include "app/screens/waiting_room.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

bool section(const char* title, ImGuiTreeNodeFlags flags = 0) {
  const UsingFace font{Face::body};
  // Under an id of its own, or a button of the same name would never be pressed.
  ImGui::PushID("section");
  const bool open = ImGui::CollapsingHeader(title, flags);
  ImGui::PopID();
  return open;
}

}  // namespace

void Lab::draw(ImDrawList& canvas, const Rect& area, netcore::Client<Walk>& client, Route& route,
               netcore::Overlay& overlay) {
  draw_card(canvas, area, colour::panel);
  const Panel panel{"lab", area.inset(0, px(4)), {px(12), px(6)}, 0};
  const UsingFace font{Face::small};

  if (section("Bad network", ImGuiTreeNodeFlags_DefaultOpen) && overlay.draw_link(link_)) route.set_conditions(link_);
  if (section("Packet timeline")) overlay.draw_timeline(client);
  if (section("Prediction")) {
    ImGui::Checkbox("Ghost where the server has me", &ghosts);
    overlay.draw_prediction(client);
  }
  if (section("Rejoin")) {
    overlay.draw_rejoin(client);
    widgets::hint("The replay is slowed, so that you can watch it.");
  }
  if (section("Bump")) draw_bump(client);
  if (section("Desync")) overlay.draw_desync(client);
  if (section("Bandwidth")) overlay.draw_bandwidth(client);
  if (section("Planner")) overlay.draw_planner();
  if (section("Cheat")) draw_cheat(client);
}

void Lab::draw_bump(netcore::Client<Walk>& client) {
  widgets::hint(
      "You see others in the past. So the server winds them back to your picture before it judges your dash. "
      "Slow the link and dash at someone who walks across your path, with this on and with it off.");
  const World* world = client.confirmed();
  const Walker* me = world != nullptr && !client.players().empty() ? find_walker(*world, client.player()) : nullptr;
  bool rewinds = me != nullptr && me->rewinds;
  ImGui::BeginDisabled(me == nullptr);
  if (ImGui::Checkbox("Judge by what I saw", &rewinds)) send_order(client, order::Rewind{rewinds});
  ImGui::EndDisabled();
  const netcore::ClientStats& stats = client.stats();
  widgets::figure("Others are behind by about",
                  widgets::duration_text(stats.round_trip + stats.view_delay + stats.input_slack));
  widgets::hint("Of the dashes that you saw land, so many did:");
  for (const BumpTally* tally : {&rewound_, &not_rewound_}) {
    widgets::figure(tally == &rewound_ ? "With it on" : "With it off",
                    std::to_string(tally->landed()) + " of " + std::to_string(tally->seen()),
                    tally->landed() < tally->seen() ? widgets::bad_colour : colour::text);
  }
}

BumpTally& Lab::bumps(const World& view, PlayerId me) {
  const Walker* walker = find_walker(view, me);
  return walker == nullptr || walker->rewinds ? rewound_ : not_rewound_;
}

void Lab::draw_cheat(const netcore::AnyClient& client) {
  widgets::hint("The server checks each input before it enters a frame, so no other player ever sees an illegal one.");
  const bool active = cheating(netcore::now());
  ImGui::BeginDisabled(client.players().empty());
  if (widgets::choice("Send illegal inputs for a second", active, {-FLT_MIN, 0})) cheat_end_ = netcore::now() + 1s;
  ImGui::EndDisabled();
  const std::uint64_t refused = client.stats().inputs_refused;
  widgets::figure("Refused by the server", std::to_string(refused), refused > 0 ? widgets::bad_colour : colour::text);
}

}  // namespace walk
