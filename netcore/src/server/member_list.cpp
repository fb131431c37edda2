#include "server/member_list.hpp"

#include <algorithm>

#include "platform/prefetch.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t prefetch_steps = 3;

}  // namespace

Member* MemberList::find(std::optional<LinkId> link) const {
  const auto found = std::ranges::find(members_, link, [](const auto& one) { return one->connection().link(); });
  return found == members_.end() ? nullptr : found->get();
}

int MemberList::spectators() const {
  return static_cast<int>(std::ranges::count_if(members_, [](const auto& member) { return member->seats().empty(); }));
}

std::size_t MemberList::buffered() const {
  std::size_t count = replication_ ? replication_->events().size() + replication_->roster_changes().size() : 0;
  for (const auto& member : members_) {
    if (const auto& feed = member->feeds().state_feed()) count += feed->buffered();
  }
  return count;
}

std::shared_ptr<Member> MemberList::add(Connection& connection, Visit visit, const std::vector<Seat*>& seats,
                                        Outbox& outbox) {
  return members_.emplace_back(
      std::make_shared<Member>(connection, visit, *simulation_, seats, outbox, *scratch_, *stats_));
}

void MemberList::remove(const Member& member) {
  members_.erase(std::ranges::find(members_, &member, [](const auto& one) { return one.get(); }));
}

void MemberList::clear() {
  members_.clear();
  replication_.reset();
}

void MemberList::start_snapshots(Member& member, Epoch epoch) {
  if (!replication_) replication_ = std::make_unique<ReplicationState>(*simulation_->world());
  member.feeds().start_snapshots(epoch, *replication_);
}

void MemberList::send_tick(const FrameData& frame, Time now) {
  for (std::size_t index = 0; index < prefetch_steps; ++index) prefetch(index);
  if (replication_) replication_->update(frame, needs_);
  needs_ = {simulation_->tick(), simulation_->tick()};
  bool has_state_feed = false;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    prefetch(index + prefetch_steps);
    Member& member = *members_[index];
    member.send_tick(now);
    if (const auto& feed = member.feeds().state_feed()) {
      needs_.include(feed->needs());
      has_state_feed = true;
    }
  }
  if (!has_state_feed) replication_.reset();
}

// One step for each of three members, as a step needs the pointers that the one before it has loaded.
void MemberList::prefetch(std::size_t index) const {
  if (index < members_.size()) platform::prefetch(*members_[index]);
  if (index - 1 < members_.size()) platform::prefetch(members_[index - 1]->connection());
  if (index - 2 < members_.size()) members_[index - 2]->feeds().prefetch();
}

}  // namespace netcore::detail
