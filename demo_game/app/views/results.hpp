// The card between two rounds: the waiting room before the first, and the results after each.
#pragma once

#include <span>
#include <string_view>

#include "app/views/theme.hpp"
#include "rules/walk.hpp"

namespace walk {

/// Only while `is_between_rounds`. `note` stands under the title. Returns the line that is left for buttons, of which
/// there is none unless `has_buttons`.
Rect draw_results(ImDrawList& canvas, const Rect& area, const World& world, std::span<const PlayerId> own,
                  std::string_view note, bool has_buttons);

}  // namespace walk
