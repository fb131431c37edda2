// A ranged field whose range has grown since data was stored with it.
#pragma once

#include <algorithm>

#include "netcore/serialize.hpp"

namespace netcore::detail {

// Values up to `old_high` keep their bits. The next one, which must fit those bits too, says that a larger one follows.
template <class Archive>
void widened_field(Archive& archive, const char* name, int& value, int low, int old_high, int high) {
  int head = std::min(value, old_high + 1);
  archive(field(name, head, low, old_high + 1));
  if (head > old_high) {
    archive(field(name, value, old_high + 1, high));
  } else if constexpr (Archive::is_loading::value) {
    value = head;
  }
}

}  // namespace netcore::detail
