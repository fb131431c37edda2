#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/server_event.hpp"
#include "netcore/server_options.hpp"
#include "netcore/server_stats.hpp"
#include "record/journal.hpp"
#include "state_sync/state_feed.hpp"
#include "wire/live.hpp"
#include "wire/mailbox.hpp"

namespace netcore::detail {

// Thrown to turn down a client's request.
struct Refusal {
  Reason reason;
  std::string text;
};

// What all parts of one server share.
struct Context {
  ServerOptions options;
  SecretKey key{};
  std::unique_ptr<Transport> transport;
  std::optional<JournalStore> journals;
  std::optional<Dice> dice;  // in place of real randomness, if the options give a seed

  Time now;
  ServerStats stats;
  Mailbox<ServerEvent> events;
  std::vector<LinkId> ended;    // connections to destroy once nothing is using them
  std::vector<LinkId> pumping;  // those that may have bulk data to send

  // Working memory.
  StateFeed::Workbench workbench;
  ClientPacket incoming;
  BitWriter outgoing;
  BitWriter frames;
  BitWriter snapshot;

  [[nodiscard]] const Limits& limits() const { return options.limits; }
  std::uint64_t random();
};

}  // namespace netcore::detail
