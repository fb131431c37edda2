#pragma once

#include <span>

#include "record/outbox.hpp"
#include "server/member_list.hpp"
#include "server/seat_table.hpp"

namespace netcore::detail {

// Gives each message to the seats and spectators that would be sent it as an event in the state feed.
void route_messages(std::span<const EmittedEvent> messages, const Simulation& world, const SeatTable& seats,
                    const MemberList& members, Outbox& outbox);

}  // namespace netcore::detail
