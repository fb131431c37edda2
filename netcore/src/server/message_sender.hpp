#pragma once

#include <optional>

#include "record/outbox.hpp"
#include "server/connection.hpp"

namespace netcore::detail {

// Sends one client its reliable messages, and matches its receipts to them.
class MessageSender {
 public:
  // It starts with all that the players have not read. A spectator has no players, and nothing is kept for it.
  MessageSender(Connection& connection, Visit visit, Outbox& outbox, std::vector<PlayerId> players);

  void add(MessageQueue::Entry entry);
  std::optional<BulkMessage> next_bulk();
  // Throws DecodeError for more than was sent.
  void receive(const msg::MessagesRead& receipt);

  [[nodiscard]] bool is_over_limit() const { return players_.empty() && unread_.is_over_limit(); }

 private:
  Connection* connection_;
  Visit visit_;
  Outbox* outbox_;
  std::vector<PlayerId> players_;
  MessageQueue unread_;
  std::size_t sent_ = 0;  // of those
};

}  // namespace netcore::detail
