#include "record/outbox.hpp"

#include <algorithm>
#include <utility>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Stored in journals: add new kinds at the end.
enum class OutboxChange : std::uint8_t { end, clear, add, remove };

void write_change(BitWriter& out, OutboxChange change) { out.write_small(static_cast<std::uint64_t>(change)); }

void write_added(BitWriter& out, const msg::Message& message, std::span<const PlayerId> readers) {
  write_change(out, OutboxChange::add);
  out.write(message.id, 64);
  write_value(out, message.tick);
  write_blob(out, message.payload);
  out.write_natural(readers.size());
  for (const PlayerId reader : readers) write_value(out, reader);
}

Bytes end_changes(BitWriter changes) {
  write_change(changes, OutboxChange::end);
  return changes.to_bytes();
}

}  // namespace

void MessageQueue::push(Entry entry) {
  bytes_ += entry->message.payload.size();
  entries_.push_back(std::move(entry));
}

MessageQueue::Entry MessageQueue::pop() {
  Entry oldest = std::move(entries_.front());
  entries_.pop_front();
  bytes_ -= oldest->message.payload.size();
  return oldest;
}

MessageQueue::Entry Outbox::add(msg::Message message, std::span<const PlayerId> readers) {
  if (!readers.empty()) write_added(changes_, message, readers);
  auto entry = std::make_shared<const QueuedMessage>(QueuedMessage{std::move(message), ++added_});
  for (const PlayerId reader : readers) queues_[reader].push(entry);
  return entry;
}

void Outbox::acknowledge(PlayerId player, const QueuedMessage& newest) {
  const auto queue = queues_.find(player);
  if (queue == queues_.end()) return;
  const auto& entries = queue->second.entries();
  const auto unread = std::ranges::upper_bound(entries, newest.order, {}, &QueuedMessage::order);
  remove_oldest(player, static_cast<std::size_t>(unread - entries.begin()));
}

void Outbox::erase(PlayerId player) { remove_oldest(player, SIZE_MAX); }

void Outbox::remove_oldest(PlayerId player, std::size_t count) {
  const auto queue = queues_.find(player);
  if (queue == queues_.end() || count == 0) return;
  count = std::min(count, queue->second.entries().size());
  write_change(changes_, OutboxChange::remove);
  write_value(changes_, player);
  changes_.write_natural(count);
  for (; count > 0; --count) queue->second.pop();
  if (queue->second.entries().empty()) queues_.erase(queue);
}

MessageQueue Outbox::unread(std::span<const PlayerId> players) const {
  std::map<std::uint64_t, MessageQueue::Entry> by_order;
  for (const PlayerId player : players) {
    if (!queues_.contains(player)) continue;
    for (const MessageQueue::Entry& entry : queues_.at(player).entries()) by_order.emplace(entry->order, entry);
  }
  MessageQueue merged;
  for (auto& [order, entry] : by_order) merged.push(std::move(entry));
  return merged;
}

std::vector<PlayerId> Outbox::over_limit() const {
  std::vector<PlayerId> players;
  for (const auto& [player, queue] : queues_) {
    if (queue.is_over_limit()) players.push_back(player);
  }
  return players;
}

std::size_t Outbox::size() const {
  std::size_t count = 0;
  for (const auto& [player, queue] : queues_) count += queue.entries().size();
  return count;
}

Bytes Outbox::changes() const { return changes_.size() == 0 ? Bytes{} : end_changes(changes_); }

Bytes Outbox::save() const {
  if (added_ == 0) return {};
  struct Addressed {
    const msg::Message* message = nullptr;
    std::vector<PlayerId> readers;
  };
  std::map<std::uint64_t, Addressed> by_order;
  for (const auto& [player, queue] : queues_) {
    for (const MessageQueue::Entry& entry : queue.entries()) {
      Addressed& addressed = by_order[entry->order];
      addressed.message = &entry->message;
      addressed.readers.push_back(player);
    }
  }
  BitWriter out;
  write_change(out, OutboxChange::clear);
  for (const auto& [order, addressed] : by_order) write_added(out, *addressed.message, addressed.readers);
  return end_changes(std::move(out));
}

void Outbox::apply(ByteView changes) {
  BitReader in{changes};
  for (std::uint64_t kind = in.read_small(); kind != 0; kind = in.read_small()) {
    if (kind == static_cast<std::uint64_t>(OutboxChange::clear)) {
      queues_.clear();
    } else if (kind == static_cast<std::uint64_t>(OutboxChange::add)) {
      msg::Message message{in.read(64), read_value<Tick>(in), read_blob(in)};
      std::vector<PlayerId> readers(in.read_count(in.left()));
      for (PlayerId& reader : readers) reader = read_value<PlayerId>(in);
      add(std::move(message), readers);
    } else if (kind == static_cast<std::uint64_t>(OutboxChange::remove)) {
      const auto player = read_value<PlayerId>(in);
      remove_oldest(player, in.read_count(UINT32_MAX));
    } else {
      fail_to_decode("an outbox has a change of an unknown kind");
    }
  }
  in.expect_end();
  forget_changes();
}

}  // namespace netcore::detail
