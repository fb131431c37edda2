#pragma once

#include <string>
#include <string_view>

namespace netcore::detail {

// What a file's name may show of a room's: a few ASCII letters, digits and dashes. Rooms can share one.
inline std::string file_name_for(std::string_view room) {
  constexpr std::size_t longest = 48;
  std::string name;
  for (const char letter : room.substr(0, longest)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "room" : name;
}

}  // namespace netcore::detail
