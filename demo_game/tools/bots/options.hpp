#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netcore/client.hpp"

namespace walk::bots {

struct Options {
  netcore::ClientOptions client{.mode = netcore::Mode::frame, .is_bot = true};  // what all the bots have in common
  std::string name = "bot";
  int count = 1;
  std::optional<int> per_room;
  std::uint64_t seed = 1;
  std::optional<netcore::Duration> play_for;
  std::optional<netcore::Duration> switch_every;
  bool spectate = false;
  bool load = false;

  std::string seat_file;
  std::string trace_file;
  std::string replay_file;
  bool json = false;
};

}  // namespace walk::bots
