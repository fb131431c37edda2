// What another server, or a host, sends of a room. The input is messages that each follow a byte with their size.
#include <algorithm>
#include <cstdint>

#include "rules/walk.hpp"
#include "transfer/room_copy.hpp"
#include "world/keyframe.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace netcore;
  using namespace netcore::detail;
  static const CompiledRules rules = make_rules(walk::Walk{});
  static const RoomInfo room{.tick_rate = 20, .settings = to_bytes(walk::Walk::Settings{})};
  static const Keyframe world{Tick{}, save_world(*first_world(*rules, room))};

  RoomCopy copy{room, rules, 1 << 16};
  for (fleet::Body part : {fleet::Body{fleet::History{world}}, {fleet::World{world}}, {RoomState{}}}) copy.apply(part);
  try {
    for (ByteView rest = std::as_bytes(std::span{data, size}); !rest.empty();) {
      const std::size_t length = std::min(std::to_integer<std::size_t>(rest.front()), rest.size() - 1);
      fleet::Message message = fleet::decode(rest.subspan(1, length));
      copy.apply(message.body);
      rest = rest.subspan(1 + length);
    }
  } catch (const std::exception&) {
    // The receiver refuses the room.
  }
  return 0;
}
