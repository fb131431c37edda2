// Holds every confirmed world of a match's clients against the server's.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "netcore/server.hpp"
#include "truth.hpp"

namespace netcore::detail {

// Its functions say what is wrong, and nothing if all is well.
class Auditor {
 public:
  // What it remembers of one client.
  struct File {
    std::array<std::optional<Tick>, 2> checked;  // for each feed
    bool corrupted = false;
  };

  void after_server_update(Server& server);
  void forget_rooms() { rooms_.clear(); }

  // Checks the worlds that are new since the last call.
  std::string audit(const AnyClient& client, File& file);
  // `patience` is how far behind a feed may be.
  std::string why_not_in_step(const AnyClient& client, Duration patience);

 private:
  struct Room {
    std::optional<AnyRoom> handle;
    Truth truth;
  };

  std::string judge(const AnyClient& client, Feed feed, const Simulation& world, const Simulation& truth);
  std::string why_not_in_step(const AnyClient& client, Feed feed, Duration patience);

  std::map<std::string, Room> rooms_;
  WorldJudge judge_;
};

}  // namespace netcore::detail
