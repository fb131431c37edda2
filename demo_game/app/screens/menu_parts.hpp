// What the menu's pages have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "app/screens/screen.hpp"

namespace walk {

inline constexpr std::size_t max_name_bytes = 48;
inline constexpr std::size_t max_password_bytes = 64;
inline constexpr std::size_t max_address_bytes = 330;
inline constexpr std::size_t max_path_bytes = 4096;

struct Row {
  std::string label;
  std::string detail;
};

/// Over a field.
void label(const char* text);
/// A page's title, with a Back button. Returns whether that was pressed, or Esc.
bool page_heading(Picture& picture, std::string_view title);
/// A list that leaves `room_below` at the foot of the page. Returns the row that was clicked, or picked by its digit.
std::optional<std::size_t> pick_row(Picture& picture, std::span<const Row> rows, std::string_view if_empty,
                                    float room_below);
/// A line that tells of a wait, or of what went wrong if `trouble` has a text.
void status_line(Picture& picture, std::string_view waiting_for, std::string_view trouble);
enum class Answer : std::uint8_t { none, no, yes };
/// Fills a page with a text and its buttons: Esc for no, and Enter for yes, unless that has no label.
Answer ask(Picture& picture, std::string_view title, ImU32 ink, std::string_view text, std::string_view no,
           std::string_view yes);
/// A library's message as a sentence.
std::string sentence(std::string text);

}  // namespace walk
