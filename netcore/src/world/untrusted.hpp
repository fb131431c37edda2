// Nothing that a client sends may end a room.
#pragma once

namespace netcore::detail {

// For a game's `valid` and `allows`, which may throw anything at a value that their author never thought of.
template <class Check>
bool false_if_it_throws(Check check) {
  try {
    return check();
  } catch (...) {
    return false;
  }
}

}  // namespace netcore::detail
