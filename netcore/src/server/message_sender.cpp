#include "server/message_sender.hpp"

#include <utility>

namespace netcore::detail {
namespace {

// A client gets nothing of a batch until it has all of it.
constexpr std::size_t message_batch_bytes = 1024;

}  // namespace

MessageSender::MessageSender(Connection& connection, Visit visit, Outbox& outbox, std::vector<PlayerId> players)
    : connection_{&connection},
      visit_{visit},
      outbox_{&outbox},
      players_{std::move(players)},
      unread_{outbox.unread(players_)} {}

void MessageSender::add(MessageQueue::Entry entry) {
  unread_.push(std::move(entry));
  connection_->ask_to_pump();
}

std::optional<BulkMessage> MessageSender::next_bulk() {
  if (sent_ == unread_.entries().size()) return std::nullopt;
  msg::Messages batch{visit_};
  for (std::size_t bytes = 0; sent_ < unread_.entries().size() && bytes < message_batch_bytes; ++sent_) {
    const msg::Message& message = batch.messages.emplace_back(unread_.entries()[sent_]->message);
    bytes += sizeof message.id + message.payload.size();
  }
  return batch;
}

void MessageSender::receive(const msg::MessagesRead& receipt) {
  if (receipt.visit != visit_ || receipt.count == 0) return;
  if (receipt.count > sent_) fail_to_decode("a client has read more messages than it was sent");
  sent_ -= receipt.count;
  MessageQueue::Entry newest;
  for (std::uint32_t left = receipt.count; left > 0; --left) newest = unread_.pop();
  for (const PlayerId player : players_) outbox_->acknowledge(player, *newest);
}

}  // namespace netcore::detail
