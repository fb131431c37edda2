#pragma once

#include <deque>
#include <optional>

#include "transfer/room_state.hpp"
#include "wire/bulk.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// Carries transfer messages of any size over a link's control channel, as fast as they are acknowledged.
class TransferChannel {
 public:
  static constexpr std::size_t window = 64 << 10;

  void send(TransferId id, fleet::Body body);
  // The bytes that have not been given to the link yet.
  [[nodiscard]] std::size_t queued() const { return queued_; }

  // `Link` has `backlog()` and `send(message)`.
  template <class Link>
  void pump(Link& link, std::size_t most_in_flight = window) {
    while (queued_ > 0 && link.backlog() < most_in_flight) link.send(msg::Transfer{next_piece()});
  }

  // The whole message, once this is its last piece. Throws DecodeError.
  std::optional<fleet::Message> receive(const msg::Transfer& piece);

 private:
  Bytes next_piece();

  std::deque<Bytes> waiting_;
  std::size_t queued_ = 0;
  BulkCutter cutter_;
  BulkJoiner joiner_;
};

}  // namespace netcore::detail
