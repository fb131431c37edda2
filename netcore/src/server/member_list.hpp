#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/member.hpp"

namespace netcore::detail {

// The clients in a room, and the work that their state feeds share.
class MemberList {
 public:
  MemberList(RoomSimulation& simulation, FeedSender::Scratch& scratch, ServerStats& stats)
      : simulation_{&simulation}, scratch_{&scratch}, stats_{&stats} {}

  [[nodiscard]] std::span<const std::shared_ptr<Member>> all() const { return members_; }
  [[nodiscard]] Member* find(std::optional<LinkId> link) const;
  [[nodiscard]] int spectators() const;
  [[nodiscard]] std::size_t buffered() const;

  // Others hold it weakly, and so learn when it has been removed.
  std::shared_ptr<Member> add(Connection& connection, Visit visit, const std::vector<Seat*>& seats, Outbox& outbox);
  void remove(const Member& member);
  void clear();

  // The simulation must have a world.
  void start_snapshots(Member& member, Epoch epoch);
  // Call after each step, so that a snapshot holds the effect of the inputs that it acknowledges.
  void send_tick(const FrameData& frame, Time now);

 private:
  void prefetch(std::size_t index) const;

  RoomSimulation* simulation_;
  FeedSender::Scratch* scratch_;
  ServerStats* stats_;
  std::unique_ptr<ReplicationState> replication_;  // only while a member has a state feed
  ReplicationState::Needs needs_{Tick{}, Tick{}};  // as of the last tick
  std::vector<std::shared_ptr<Member>> members_;
};

}  // namespace netcore::detail
