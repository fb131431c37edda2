#pragma once

#include <string>

#include "netcore/room.hpp"

namespace netcore::detail {

// Thrown to turn down a client's request.
struct Refusal {
  Reason reason;
  std::string text;
};

// For a relay room whose log has lost the frames after its last keyframe.
inline Refusal no_base_to_join() {
  return {Reason::over_limit, "this relay room has no world to start from: its players do not agree on one"};
}

}  // namespace netcore::detail
