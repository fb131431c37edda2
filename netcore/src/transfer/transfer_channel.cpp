#include "transfer/transfer_channel.hpp"

#include <utility>

namespace netcore::detail {

void TransferChannel::send(TransferId id, fleet::Body body) {
  queued_ += waiting_.emplace_back(fleet::encode({id, std::move(body)})).size();
}

Bytes TransferChannel::next_piece() {
  if (cutter_.idle()) {
    cutter_.start(std::move(waiting_.front()));
    waiting_.pop_front();
  }
  Bytes piece = cutter_.next_piece();
  queued_ -= piece.size() - 1;  // its flags
  return piece;
}

std::optional<fleet::Message> TransferChannel::receive(const msg::Transfer& piece) {
  const std::optional<Bytes> whole = joiner_.add(piece.bytes);
  return whole ? std::optional{fleet::decode(*whole)} : std::nullopt;
}

}  // namespace netcore::detail
