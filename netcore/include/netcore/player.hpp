#pragma once

#include <string>

#include "netcore/serialize.hpp"
#include "netcore/types.hpp"

namespace netcore {

/// Someone who holds a seat.
struct Player {
  PlayerId id;
  std::string name;
  bool connected = true;  ///< False while the seat waits for its player to come back.

  friend bool operator==(const Player&, const Player&) = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("id", id), field("name", name), field("connected", connected));
  }
};

}  // namespace netcore
