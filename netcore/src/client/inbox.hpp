#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "client/notices.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// Holds the server's reliable messages until the game has taken them, and only then has the server forget them.
class Inbox {
 public:
  // With the same seats, the server sends again all that it has no receipt for.
  void start_visit(Visit visit, bool same_seats);
  // Throws DecodeError past what a server may send.
  void receive(msg::Messages batch);
  std::optional<Fired<Bytes>> take();

  // For what was read since the last one. Unless it is the `last`, it waits a moment after the one before.
  std::optional<msg::MessagesRead> take_receipt(Time now, bool last = false);

 private:
  void remember(std::uint64_t id);

  Visit visit_ = 0;
  std::deque<msg::Message> unread_;
  FiredEvents left_over_;  // unread when their seats were given up
  std::deque<std::uint64_t> read_ids_;
  bool may_repeat_ = false;  // repeats come first in a visit
  std::uint32_t unreported_ = 0;
  Time next_receipt_;
};

}  // namespace netcore::detail
