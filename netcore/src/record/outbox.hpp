// The reliable messages that a room's players have not read yet, and their form in its journal.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <span>

#include "netcore/room.hpp"
#include "wire/bits.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// One copy serves all who are sent it.
struct QueuedMessage {
  msg::Message message;
  std::uint64_t order = 0;  // in its room
};

// What one reader has not read, oldest first.
class MessageQueue {
 public:
  using Entry = std::shared_ptr<const QueuedMessage>;

  void push(Entry entry);
  Entry pop();

  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool is_over_limit() const {
    return entries_.size() > max_unread_messages || bytes_ > max_unread_bytes;
  }

 private:
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
};

class Outbox {
 public:
  MessageQueue::Entry add(msg::Message message, std::span<const PlayerId> readers);
  // The player has read all up to this one, which need not have been for them.
  void acknowledge(PlayerId player, const QueuedMessage& newest);
  void erase(PlayerId player);

  // For the seats of one client: each message once, in order.
  [[nodiscard]] MessageQueue unread(std::span<const PlayerId> players) const;
  [[nodiscard]] std::vector<PlayerId> over_limit() const;
  [[nodiscard]] std::size_t size() const;

  // Stored, an outbox is a list of changes. These are the ones since `forget_changes`; empty if there are none.
  [[nodiscard]] Bytes changes() const;
  void forget_changes() { changes_ = {}; }
  // Changes that replace all before them. Empty if it has never held a message.
  [[nodiscard]] Bytes save() const;
  // Throws DecodeError.
  void apply(ByteView changes);

 private:
  void remove_oldest(PlayerId player, std::size_t count);

  std::map<PlayerId, MessageQueue> queues_;  // none is empty
  std::uint64_t added_ = 0;
  BitWriter changes_;
};

}  // namespace netcore::detail
