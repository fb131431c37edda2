#pragma once

#include <memory>
#include <optional>

#include "server/login.hpp"
#include "server/request_limiter.hpp"
#include "server/room.hpp"

namespace netcore::detail {

// All that the server keeps for one link.
struct RemoteClient {
  // A join that waits for the server's program.
  struct Review {
    msg::Join join;
    Time deadline;
  };

  Connection connection;
  Login login;
  RequestLimiter limiter;
  Time heard_at;
  Time in_room_at;

  std::optional<Review> review;
  std::uint32_t reviews_asked = 0;

  bool is_server = false;  // of the fleet, or a standby: it has business here without a room
  std::weak_ptr<Member> member;
  Room* room = nullptr;  // valid while the member is

  void start_feed(Member& own, const msg::StartFeed& request, Time now) {
    room->start_feed(own, request, [&] { return limiter.may_have_history(now); });
  }
};

}  // namespace netcore::detail
