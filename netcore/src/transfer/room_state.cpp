#include "transfer/room_state.hpp"

#include "wire/serializers.hpp"

namespace netcore::detail {

void serialize(auto& archive, SeatState& seat) {
  archive(seat.player, seat.token, seat.join_secret, seat.join_attempt, seat.address, seat.leaving, seat.held,
          seat.ledger);
}

void serialize(auto& archive, RoomState& room) {
  archive(room.run, room.options, room.lock, room.has_creator, room.host_named_modes, room.muted, room.last_player,
          room.seats, room.outbox, room.join_code);
}

void serialize(auto& archive, EmittedEvent& message) {
  Presence& where = message.presence;
  archive(message.payload, where.x, where.y, where.z,
          field("audience", where.audience, Audience::nearby, Audience::nobody), where.owner, where.team, where.parent);
}

void serialize(auto& archive, Ban& ban) { archive(ban.address, ban.why); }
void serialize(auto& archive, fleet::Offer& m) { archive(m.info, m.seats, m.spectators, m.password, m.bans, m.lifted); }
void serialize(auto& archive, fleet::Accept& m) { archive(m.public_address); }
void serialize(auto& archive, fleet::History& m) { archive(m.first); }
void serialize(auto& archive, fleet::Frames& m) { archive(m.count, m.bits); }
void serialize(auto& archive, fleet::World& m) { archive(m.keyframe); }
void serialize(auto& archive, fleet::Step& m) { archive(m.frame, m.outbox_changes); }
void serialize(auto& archive, fleet::Seal& m) { archive(m.tick, m.hash); }
void serialize(auto& /*archive*/, fleet::Ready& /*m*/) {}
void serialize(auto& archive, fleet::Commit& m) { archive(m.commands, m.messages); }
void serialize(auto& /*archive*/, fleet::Done& /*m*/) {}
void serialize(auto& archive, fleet::Fail& m) { archive(m.why); }
void serialize(auto& archive, fleet::Message& m) { archive(m.id, m.body); }

Bytes fleet::encode(const Message& message) { return to_bytes(message); }
fleet::Message fleet::decode(ByteView bytes) { return from_bytes<Message>(bytes); }

}  // namespace netcore::detail
