#pragma once

#include <array>
#include <fstream>
#include <string>

#include "netcore/client.hpp"
#include "rules/walk.hpp"

namespace walk {

/// A line of JSON whenever a feed's confirmed world has moved on. Its walkers are as `walk-bots --trace` writes them,
/// so that a page can be compared with a native client.
class ConfirmedTrace {
 public:
  explicit ConfirmedTrace(const std::string& path) : file_{path} {}

  void write(const netcore::Client<Walk>& client);

 private:
  void write_line(const netcore::Client<Walk>& client, netcore::Feed feed, const World& world);

  std::ofstream file_;
  std::array<netcore::Tick, 2> written_{};  // by feed
};

}  // namespace walk
