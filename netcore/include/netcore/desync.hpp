#pragma once

#include <string>
#include <vector>

#include "netcore/types.hpp"

namespace netcore {

/// One field in which two worlds differ.
struct Difference {
  std::string part;   ///< "entity 3.1", "seat 3", "shared" or "world"
  std::string field;  ///< As `netcore::field` named it: "position.x". An unnamed field is "#" and its place.
  std::string ours;
  std::string theirs;
};

/// "entity 3.1 position.x: 10.5 against 11.5"
std::string to_string(const Difference& difference);

}  // namespace netcore
