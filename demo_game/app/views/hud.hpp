// What lies over and around a world.
#pragma once

#include <span>
#include <string_view>

#include "app/play/effects.hpp"
#include "app/views/theme.hpp"
#include "rules/walk.hpp"

namespace walk {

void draw_pane_header(ImDrawList& canvas, Rect area, std::string_view title, std::string_view line, ImU32 accent);
/// Of the round, or until the next. Rounded up.
std::int64_t seconds_left(const World& world);
void draw_round_clock(ImDrawList& canvas, Rect area, const World& world);
/// The leaders and the own players, or with `everyone` as many players as fit. Top left, or between two views.
void draw_scores(ImDrawList& canvas, const Rect& area, const World& world, std::span<const PlayerId> own,
                 bool everyone);
/// In the bottom left corner. Lines fade after a while, unless `all` are asked for.
void draw_chat(ImDrawList& canvas, Rect area, const Effects& effects, bool all);
void draw_banner(ImDrawList& canvas, const Rect& area, const Effects& effects);
/// A card that says what is being waited for. A negative `progress` is unknown.
void draw_wait(ImDrawList& canvas, const Rect& area, std::string_view title, std::string_view detail, float progress,
               ImU32 accent);
[[nodiscard]] Rect place_of_wait(const Rect& area);

/// Asks for the characters of all the names and chat that may be drawn.
void need_characters(Fonts& fonts, const World& world, const Effects& effects);
/// The player so many places on from `player` in the roster, going round. Nobody in an empty room.
PlayerId neighbour_of(const World& world, PlayerId player, int places);

}  // namespace walk
