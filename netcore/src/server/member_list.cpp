#include "server/member_list.hpp"

#include <algorithm>

namespace netcore::detail {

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

std::shared_ptr<Member> MemberList::add(Connection& connection, Visit visit, const std::vector<Seat*>& seats) {
  return members_.emplace_back(std::make_shared<Member>(connection, visit, *simulation_, seats, *scratch_, *stats_));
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
  if (replication_) update_replication(frame);
  for (const auto& member : members_) member->send_tick(now);
}

void MemberList::update_replication(const FrameData& frame) {
  std::optional<ReplicationState::Needs> needs;
  for (const auto& member : members_) {
    if (const auto& feed = member->feeds().state_feed()) (needs ? *needs : needs.emplace()).include(feed->needs());
  }
  if (needs) {
    replication_->update(frame, *needs);
  } else {
    replication_.reset();
  }
}

}  // namespace netcore::detail
