#pragma once

#include <string>
#include <vector>

#include "netcore/server.hpp"
#include "server_app/config.hpp"

namespace netcore::server_app {

/// The keys that a reload found changed, by when they count.
struct ReloadReport {
  std::vector<std::string> at_once;
  std::vector<std::string> for_new_rooms;
  std::vector<std::string> open_rooms;  ///< Those that go on as they were opened.
  std::vector<std::string> after_restart;
  std::vector<std::string> overridden;  ///< A flag wins.

  /// A line for each kind, with what to do about it.
  [[nodiscard]] std::vector<std::string> lines() const;
};

/// Gives a running server as much of `next` as it can take. Throws, and changes nothing, if `next` could not start one.
ReloadReport reload(Server& server, const Config& at_start, const Config& current, const Config& next);

}  // namespace netcore::server_app
