#pragma once

#include <string>

#include "netcore/server_event.hpp"
#include "netcore/server_stats.hpp"
#include "wire/mailbox.hpp"

namespace netcore::detail {

// What the server tells its program. Its parts write here, and never read back.
struct Reporter {
  ServerStats stats;
  Mailbox<ServerEvent> events;

  void warn(std::string text, std::string room = {}) {
    events.post({.room = std::move(room), .text = std::move(text)});
  }
};

}  // namespace netcore::detail
