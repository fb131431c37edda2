#include "client/inbox.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// All that a server can hold for one client, and as much again for a journal that has lost its last receipts.
constexpr std::size_t most_messages = 2 * max_local_seats * max_unread_messages;
constexpr Duration receipt_interval = std::chrono::milliseconds{50};

}  // namespace

void Inbox::start_visit(Visit visit, bool same_seats) {
  for (msg::Message& message : unread_) {
    if (same_seats) break;
    remember(message.id);
    left_over_.post({message.tick, std::move(message.payload)});
  }
  unread_.clear();
  visit_ = visit;
  may_repeat_ = true;
  unreported_ = 0;
}

void Inbox::receive(msg::Messages batch) {
  if (batch.visit != visit_) return;
  for (msg::Message& message : batch.messages) {
    may_repeat_ = may_repeat_ && std::find(read_ids_.rbegin(), read_ids_.rend(), message.id) != read_ids_.rend();
    if (may_repeat_) {
      ++unreported_;
    } else if (unread_.size() == most_messages || message.payload.size() > max_reliable_event_size) {
      fail_to_decode("the server's messages are over the limit");
    } else {
      unread_.push_back(std::move(message));
    }
  }
}

std::optional<Fired<Bytes>> Inbox::take() {
  if (auto older = left_over_.take()) return older;
  if (unread_.empty()) return std::nullopt;
  msg::Message message = std::move(unread_.front());
  unread_.pop_front();
  remember(message.id);
  ++unreported_;
  return Fired<Bytes>{message.tick, std::move(message.payload)};
}

void Inbox::remember(std::uint64_t id) {
  if (read_ids_.size() == most_messages) read_ids_.pop_front();
  read_ids_.push_back(id);
}

std::optional<msg::MessagesRead> Inbox::take_receipt(Time now, bool last) {
  if (unreported_ == 0 || (now < next_receipt_ && !last)) return std::nullopt;
  next_receipt_ = now + receipt_interval;
  return msg::MessagesRead{visit_, std::exchange(unreported_, 0)};
}

}  // namespace netcore::detail
