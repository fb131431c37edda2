#include "app/views/hud.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace walk {
namespace {

using namespace std::chrono_literals;
using widgets::faded;

struct Score {
  PlayerId player;
  std::optional<std::uint32_t> gems;  // none for a walker that this world cannot see
};

std::optional<std::uint32_t> gems_of(const World& world, PlayerId player) {
  if (const Walker* walker = find_walker(world, player)) return walker->score;
  for (const Standing& leader : world.shared.leaders) {
    if (leader.player == player) return leader.score;
  }
  return std::nullopt;
}

bool is_leader(const World& world, PlayerId player) {
  const auto& leaders = world.shared.leaders;
  return std::any_of(leaders.begin(), leaders.end(), [player](Standing leader) { return leader.player == player; });
}

}  // namespace

void draw_pane_header(ImDrawList& canvas, Rect area, std::string_view title, std::string_view line, ImU32 accent) {
  const Rect rule = area.cut_bottom(px(2));
  canvas.AddRectFilled(rule.min, rule.max, accent);
  area = area.inset(px(12), 0);
  write(canvas, area.cut_left(width_of(title, Face::heading) + px(12)), title, Face::heading, accent);
  write(canvas, area, line, width_of(line, Face::body) < area.width() ? Face::body : Face::small, colour::quiet);
}

std::int64_t seconds_left(const World& world) {
  const std::int64_t ticks = std::max<std::int64_t>(world.shared.round_end - world.tick(), 0);
  return (ticks + world.tick_rate() - 1) / world.tick_rate();
}

void draw_round_clock(ImDrawList& canvas, Rect area, const World& world) {
  constexpr std::int64_t last_seconds = 10;
  if (is_between_rounds(world)) return;
  const std::int64_t seconds = seconds_left(world);
  write(canvas, area.cut_right(px(50)), clock_text(seconds), Face::heading,
        seconds <= last_seconds ? colour::gem : colour::text, right);
  write(canvas, area, "Round " + std::to_string(world.shared.round), Face::body, colour::quiet, right);
}

void draw_scores(ImDrawList& canvas, const Rect& area, const World& world, std::span<const PlayerId> own,
                 bool everyone) {
  const auto is_own = [own](PlayerId player) { return std::find(own.begin(), own.end(), player) != own.end(); };
  std::vector<Score> scores;
  for (const netcore::Player& player : world.players()) {
    if (everyone || is_own(player.id) || is_leader(world, player.id)) {
      scores.push_back({player.id, gems_of(world, player.id)});
    }
  }
  if (scores.empty()) return;
  std::stable_sort(scores.begin(), scores.end(), [](const Score& a, const Score& b) { return a.gems > b.gems; });

  const ImVec2 cell{px(everyone ? 220 : 170), px(19)};
  const auto most_rows = static_cast<std::size_t>(std::max(area.height() / cell.y - 2, 1.0F));
  const auto most_columns = static_cast<std::size_t>(std::max(area.width() / cell.x, 1.0F));
  // The lowest scores make way, but never the own.
  for (std::size_t i = scores.size(); i > 0 && scores.size() > most_rows * most_columns; --i) {
    if (!is_own(scores[i - 1].player)) scores.erase(scores.begin() + static_cast<std::ptrdiff_t>(i - 1));
  }
  const std::size_t columns = (scores.size() + most_rows - 1) / most_rows;
  const std::size_t rows = (scores.size() + columns - 1) / columns;

  const Rect card = area.place({cell.x * static_cast<float>(columns), cell.y * static_cast<float>(rows + 1) + px(10)},
                               {own.size() > 2 ? 0.5F : 0, 0});
  draw_card(canvas, card, everyone ? colour::panel : colour::glass);
  Rect rest = card.inset(0, px(5));
  const Rect heading = rest.cut_top(cell.y).inset(px(10), 0);
  write(canvas, heading, "Gems", Face::small, colour::gem);
  write(canvas, heading, everyone ? std::to_string(world.players().size()) + " in the room" : "Tab: all", Face::small,
        colour::quiet, right);
  Rect column;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (i % rows == 0) column = rest.cut_left(cell.x).inset(px(10), 0);
    const Score& score = scores[i];
    Rect row = column.cut_top(cell.y);
    const ImU32 ink = is_own(score.player) ? colour::text : colour::quiet;
    draw_card(canvas, row.cut_left(px(14)).place({px(8), px(8)}, left), colour::of(score.player));
    write(canvas, row.cut_right(px(26)), score.gems ? std::to_string(*score.gems) : "?", Face::body, ink, right);
    write(canvas, row, name_of(world, score.player), Face::body, ink);
  }
}

void draw_chat(ImDrawList& canvas, Rect area, const Effects& effects, bool all) {
  constexpr std::chrono::duration<float> shown_for = 10s;
  const UsingFace font{Face::body};
  for (auto line = effects.lines().rbegin(); line != effects.lines().rend(); ++line) {
    const float opacity = all ? 1 : std::min((shown_for - (effects.now() - line->born)).count(), 1.0F);
    if (opacity <= 0) break;

    const std::string name = widgets::fitted(drawable(line->name), px(120));
    const std::string text = drawable(line->text);
    const float indent = name.empty() ? 0 : width_of(name, Face::body) + px(7);
    const float wrap = std::min(area.width(), px(440)) - indent - px(16);
    const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
    if (size.y + px(10) > area.height()) break;

    const Rect card = area.cut_bottom(size.y + px(10)).place({indent + size.x + px(16), size.y + px(7)}, {0, 1});
    draw_card(canvas, card, faded(colour::glass, opacity));
    const ImVec2 at = card.inset(px(8), px(3)).min;
    canvas.AddText(ImGui::GetFont(), ImGui::GetFontSize(), at, faded(colour::of(line->player), opacity), name.c_str());
    canvas.AddText(ImGui::GetFont(), ImGui::GetFontSize(), {at.x + indent, at.y}, faded(colour::text, opacity),
                   text.c_str(), nullptr, wrap);
  }
}

void draw_banner(ImDrawList& canvas, const Rect& area, const Effects& effects) {
  if (effects.banner().empty()) return;
  const float width = std::min(width_of(effects.banner(), Face::heading) + px(48), area.width());
  const Rect card = area.place({width, px(44)}, {0.5F, 0.33F});
  draw_card(canvas, card, colour::panel);
  write(canvas, card, effects.banner(), Face::heading, colour::gem, middle);
}

Rect place_of_wait(const Rect& area) { return area.place({px(340), px(92)}, {0.5F, 0.8F}); }

void draw_wait(ImDrawList& canvas, const Rect& area, std::string_view title, std::string_view detail, float progress,
               ImU32 accent) {
  const Rect card = place_of_wait(area);
  draw_card(canvas, card, colour::panel);
  Rect rest = card.inset(px(18), px(14));
  write(canvas, rest.cut_top(px(24)), title, Face::heading, colour::text);
  write(canvas, rest.cut_top(px(24)), detail, Face::body, colour::quiet);
  draw_progress(canvas, rest.cut_bottom(px(6)), progress, accent);
}

void need_characters(Fonts& fonts, const World& world, const Effects& effects) {
  for (const netcore::Player& player : world.players()) fonts.need(player.name);
  for (const Effects::Line& line : effects.lines()) fonts.need(line.text);
}

PlayerId neighbour_of(const World& world, PlayerId player, int places) {
  const auto players = world.players();
  if (players.empty()) return {};
  const netcore::Player* found = world.player(player);
  if (found == nullptr) return players.front().id;
  return players[static_cast<std::size_t>((found - players.data() + places + std::ssize(players)) %
                                          std::ssize(players))]
      .id;
}

}  // namespace walk
