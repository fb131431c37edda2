// Dear ImGui is usually built with characters of 16 bits. An emoji or a rare Chinese character needs more, so ImGui is
// given one of Unicode's private characters in its place, and the fonts bake the real one's picture under that code.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

namespace walk {

/// With stand-ins for what ImGui cannot hold. Texts in which they are already stay as they are.
std::string drawable(std::string_view text);
/// The reverse, for what was typed.
std::string without_stand_ins(std::string_view text);
/// Gives ImGui what was typed. The field needs `let_stand_ins_in` as its filter of characters.
void type_into_imgui(std::string_view text);
int let_stand_ins_in(ImGuiInputTextCallbackData* typed);
/// The character itself, unless it stands in for one.
char32_t meaning_of(char32_t character);

}  // namespace walk
