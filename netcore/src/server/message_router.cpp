#include "server/message_router.hpp"

#include <algorithm>
#include <vector>

#include "state_sync/interest.hpp"
#include "transport/random.hpp"

namespace netcore::detail {
namespace {

// With its top bit set it always packs to the same length, so that a seeded match repeats to the byte.
std::uint64_t new_message_id() { return random_number() | std::uint64_t{1} << 63U; }

}  // namespace

void route_messages(std::span<const EmittedEvent> messages, const Simulation& world, const SeatTable& seats,
                    const MemberList& members, Outbox& outbox) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  Interest interest;
  interest.rebuild(world, parts);

  std::vector<std::vector<PlayerId>> readers(messages.size());
  for (const auto& seat : seats.all()) {
    const PlayerId player = seat->player();
    const Outlook& outlook = interest.outlook({{&player, 1}});
    for (std::size_t index = 0; index < messages.size(); ++index) {
      if (outlook.sees(messages[index].presence)) readers[index].push_back(player);
    }
  }

  for (std::size_t index = 0; index < messages.size(); ++index) {
    const EmittedEvent& message = messages[index];
    const MessageQueue::Entry entry = outbox.add({new_message_id(), world.tick(), message.payload}, readers[index]);
    const auto reads = [&](const Seat* seat) { return std::ranges::binary_search(readers[index], seat->player()); };
    for (const auto& member : members.all()) {
      const bool is_addressed = member->seats().empty()
                                    ? interest.outlook(member->feeds().viewer()).sees(message.presence)
                                    : std::ranges::any_of(member->seats(), reads);
      if (is_addressed) member->messages().add(entry);
    }
  }
}

}  // namespace netcore::detail
