#include "app/views/results.hpp"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "app/play/effects.hpp"

namespace walk {
namespace {

struct Entrant {
  const netcore::Player* player;
  std::optional<std::uint32_t> gems;  // none for one who is neither among the best nor in sight
  std::uint32_t wins;
  bool is_bot;
  bool is_own;
};

std::optional<std::uint32_t> last_score(const World& world, PlayerId player) {
  const std::vector<Standing>& results = world.shared.evening->results;
  const auto found = std::ranges::find(results, player, &Standing::player);
  if (found != results.end()) return found->score;
  if (results.size() < max_results) return 0;
  const Walker* walker = find_walker(world, player);
  return walker != nullptr ? std::optional{walker->score} : std::nullopt;
}

// Best first. Of too many, the bots who have won nothing make way first, and then the lowest of the others.
std::vector<Entrant> entrants(const World& world, std::span<const PlayerId> own, std::size_t most) {
  constexpr std::size_t podium = 3;
  const Evening& evening = *world.shared.evening;
  std::vector<Entrant> all;
  for (const netcore::Player& player : world.players()) {
    all.push_back({&player, last_score(world, player.id), evening.wins_of(player.id), evening.is_bot(player.id),
                   std::ranges::count(own, player.id) > 0});
  }
  std::ranges::stable_sort(all, std::greater{}, [](const Entrant& one) {
    return std::tuple{one.gems, one.wins, !one.is_bot};
  });
  for (const bool only_bots : {true, false}) {
    for (std::size_t place = all.size(); place > podium && all.size() > most; --place) {
      const Entrant& one = all[place - 1];
      if (one.is_own || (only_bots && (!one.is_bot || one.wins > 0))) continue;
      all.erase(all.begin() + static_cast<std::ptrdiff_t>(place - 1));
    }
  }
  return all;
}

std::string results_title(const World& world) {
  if (world.shared.round == 0) return "Waiting room";
  const std::string round = "round " + std::to_string(world.shared.round);
  const std::vector<Standing>& results = world.shared.evening->results;
  if (results.empty()) return "Nobody scored in " + round;
  const auto winners = std::ranges::count(results, results.front().score, &Standing::score);
  if (winners > 1) return std::to_string(winners) + " players share " + round;
  if (world.player(results.front().player) == nullptr) return "The winner of " + round + " has left";
  return widgets::fitted(drawable(name_of(world, results.front().player)), px(220)) + " wins " + round;
}

struct Columns {
  explicit Columns(Rect row) : state{row.cut_right(px(76))}, wins{row.cut_right(px(56))}, gems{row.cut_right(px(56))} {
    mark = row.cut_left(px(18));
    name = row;
  }

  Rect state, wins, gems, mark, name;
};

void draw_entrant(ImDrawList& canvas, const Columns& row, const World& world, const Entrant& one) {
  const ImU32 ink = one.is_own ? colour::text : colour::quiet;
  draw_card(canvas, row.mark.place({px(10), px(10)}, left), colour::of(one.player->id));
  write(canvas, row.name, one.player->name, Face::body, ink);
  if (world.shared.round > 0) {
    write(canvas, row.gems, one.gems ? std::to_string(*one.gems) : "?", Face::body, ink, right);
    write(canvas, row.wins, std::to_string(one.wins), Face::body, one.wins > 0 ? colour::gem : colour::quiet, right);
  }
  if (!one.player->connected) {
    write(canvas, row.state, "away", Face::body, widgets::bad_colour, right);
  } else if (world.shared.evening->is_ready(one.player->id)) {
    write(canvas, row.state, "ready", Face::body, widgets::good_colour, right);
  } else if (world.settings().waiting_room && !one.is_bot) {
    write(canvas, row.state, "not ready", Face::body, colour::quiet, right);
  }
}

}  // namespace

Rect draw_results(ImDrawList& canvas, const Rect& area, const World& world, std::span<const PlayerId> own,
                  std::string_view note, bool has_buttons) {
  const float line = px(22);
  const float foot = has_buttons ? px(48) : 0;
  const float frame = px(116) + foot;
  const auto fitting = static_cast<std::size_t>(std::clamp((area.height() - px(32) - frame) / line, 1.0F, 12.0F));
  const std::vector<Entrant> shown = entrants(world, own, fitting);

  const Rect card =
      area.place({std::min(px(540), area.width() - px(16)), frame + line * static_cast<float>(shown.size())}, middle);
  draw_card(canvas, card.inset(-px(1), -px(1)), ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  draw_card(canvas, card, colour::panel);
  Rect rest = card.inset(px(22), px(16));
  write(canvas, rest.cut_top(px(30)), results_title(world), Face::heading, colour::gem);
  write(canvas, rest.cut_top(px(26)), note, Face::body, colour::text);

  rest.cut_top(px(6));
  const Columns head{rest.cut_top(line)};
  write(canvas, {head.mark.min, head.name.max}, std::to_string(world.players().size()) + " in the room", Face::small,
        colour::quiet);
  if (world.shared.round > 0) {
    write(canvas, head.gems, "Gems", Face::small, colour::quiet, right);
    write(canvas, head.wins, "Wins", Face::small, colour::quiet, right);
  }
  for (const Entrant& one : shown) draw_entrant(canvas, Columns{rest.cut_top(line)}, world, one);
  return rest.cut_bottom(px(36));
}

}  // namespace walk
