#pragma once

#include <string>
#include <vector>

#include "netcore/invite.hpp"
#include "netcore/server_stats.hpp"

namespace walk {

/// What the menu shows of a game that this machine hosts for others.
struct Hosting {
  netcore::Invite invite;
  bool has_rendezvous = false;
  std::string code;                            ///< Empty until a rendezvous server has given one.
  std::string link;                            ///< For a browser. Empty if no page is served.
  std::vector<netcore::PlayerListing> guests;  ///< People on other machines, or in other windows.
  int round_seconds = 0;
};

}  // namespace walk
