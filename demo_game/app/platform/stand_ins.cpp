#include "app/platform/stand_ins.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

namespace walk {
namespace {

constexpr char32_t first_stand_in = 0xE800;
constexpr std::size_t most_stand_ins = 0x800;
// ImGui drops a private character that is typed, so on its way to a field a stand-in has a code that no text can have.
constexpr char32_t first_surrogate = 0xD800;

// There is one ImGui, and so one list.
std::vector<char32_t>& stood_in_for() {
  static std::vector<char32_t> characters;
  return characters;
}

char32_t stand_in_for(char32_t character) {
  if (character <= IM_UNICODE_CODEPOINT_MAX) return character;
  std::vector<char32_t>& known = stood_in_for();
  const auto place = static_cast<std::size_t>(std::ranges::find(known, character) - known.begin());
  if (place == most_stand_ins) return character;
  if (place == known.size()) known.push_back(character);
  return first_stand_in + static_cast<char32_t>(place);
}

std::string with_each_character(std::string_view text, char32_t (*change)(char32_t)) {
  std::string changed;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    const char32_t character = size > 0 ? change(static_cast<char32_t>(code)) : U'?';
    std::array<utf8proc_uint8_t, 4> bytes{};
    changed.append(bytes.begin(),
                   bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data()));
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  }
  return changed;
}

}  // namespace

std::string drawable(std::string_view text) { return with_each_character(text, stand_in_for); }
std::string without_stand_ins(std::string_view text) { return with_each_character(text, meaning_of); }

void type_into_imgui(std::string_view text) {
  with_each_character(drawable(text), [](char32_t character) {
    const bool stands_in = meaning_of(character) != character;
    ImGui::GetIO().AddInputCharacter(stands_in ? character - first_stand_in + first_surrogate : character);
    return character;
  });
}

int let_stand_ins_in(ImGuiInputTextCallbackData* typed) {
  if (typed->EventChar >= first_surrogate && typed->EventChar < first_surrogate + most_stand_ins) {
    typed->EventChar = static_cast<ImWchar>(typed->EventChar - first_surrogate + first_stand_in);
  }
  return 0;
}

char32_t meaning_of(char32_t character) {
  const std::size_t place = character - first_stand_in;
  return character >= first_stand_in && place < stood_in_for().size() ? stood_in_for()[place] : character;
}

}  // namespace walk
