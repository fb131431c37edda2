// What the menu's pages have in common.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/screens/screen.hpp"

namespace walk {

struct Row {
  std::string label;
  std::string detail;
};

/// A page's title, with a Back button. Returns whether that was pressed, or Esc.
bool page_heading(Picture& picture, std::string_view title);
/// A list that leaves `room_below` at the foot of the page. Returns the row that was clicked, or picked by its digit.
std::optional<std::size_t> pick_row(Picture& picture, std::span<const Row> rows, std::string_view if_empty,
                                    float room_below);
/// A line that tells of a wait, or of what went wrong if `trouble` has a text.
void status_line(Picture& picture, std::string_view waiting_for, std::string_view trouble);
/// A library's message as a sentence.
std::string sentence(std::string text);

}  // namespace walk
