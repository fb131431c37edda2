#include "wire/messages.hpp"

#include "wire/serializers.hpp"

namespace netcore::detail {
namespace {

auto feed_field(Feed& feed) { return field("feed", feed, Feed::frame, Feed::state); }

}  // namespace

// cereal finds these through the archive's namespace.

void serialize(auto& archive, RoomWishes& wishes) {
  archive(wishes.size, wishes.tick_rate, wishes.modes, in_milliseconds(wishes.input_wait));
  if (wishes.modes > Mode::automatic) fail_to_decode("a value is outside its range");
}

void serialize(auto& archive, JoinOptions& join) {
  archive(join.room, join.names, join.room_password, join.ticket,
          field("open", join.open, JoinOptions::Open::if_missing, JoinOptions::Open::as_creator), join.wishes,
          join.settings);
}

void serialize(auto& archive, RoomListing& room) {
  archive(room.name, room.players, room.size, room.spectators, room.tick_rate, mode_field(room.modes), room.locked,
          room.joinable, room.migrates);
}

void serialize(auto& archive, LobbyListing& lobby) { archive(lobby.name, lobby.game, lobby.rooms); }

void serialize(auto& archive, PasswordReply& reply) { archive(reply.share, reply.tag); }
void serialize(auto& archive, TokenProof& proof) { archive(proof.player, proof.token_id, proof.tag); }

void serialize(auto& archive, msg::Hello& m) { archive(m.protocol); }
void serialize(auto& archive, msg::Goodbye& m) { archive(m.reason, m.text, m.visit); }
void serialize(auto& archive, msg::Login& m) {
  archive(m.game, m.game_version, m.assets_hash, m.run_time_schema,
          field("role", m.role, msg::Login::Role::person, msg::Login::Role::fleet), m.password);
}
void serialize(auto& archive, msg::Schema& m) { archive(m.visit, m.fields); }
void serialize(auto& archive, msg::PasswordChallenge& m) { archive(m.reply); }
void serialize(auto& archive, msg::PasswordProof& m) { archive(m.tag); }
void serialize(auto& archive, msg::RoomPasswordRequest& m) { archive(m.visit, m.reply); }
void serialize(auto& archive, msg::Restarting& m) { archive(m.why); }
void serialize(auto& archive, msg::KeyframeRequest& m) { archive(m.tick); }
void serialize(auto& archive, msg::KeyframeOffer& m) { archive(m.tick, m.digest, m.size); }
void serialize(auto& archive, msg::KeyframeFetch& m) { archive(m.tick, m.offset, m.size); }
void serialize(auto& archive, msg::KeyframePiece& m) { archive(m.tick, m.offset, m.bytes); }
void serialize(auto& archive, msg::StopFeed& m) { archive(feed_field(m.feed)); }
void serialize(auto& archive, msg::Preferences& m) { archive(m.follow, m.reliable_live); }
void serialize(auto& archive, msg::Join& m) {
  archive(m.visit, m.options, m.tokens, m.ticket_withheld, m.room_password_withheld, m.room_password_differs, m.feeds,
          m.one_feed, m.preferences, m.secret, m.attempt, m.schema_seen, m.room_id, m.handover);
}
void serialize(auto& /*archive*/, msg::Leave& /*m*/) {}
void serialize(auto& archive, msg::Command& m) { archive(m.seat, m.number, m.tick, m.payload); }
void serialize(auto& archive, msg::Hash& m) { archive(m.tick, m.hash); }
void serialize(auto& /*archive*/, msg::ListLobbies& /*m*/) {}
void serialize(auto& archive, msg::Kick& m) { archive(m.player); }
void serialize(auto& archive, msg::SwitchMode& m) { archive(mode_field(m.mode)); }
void serialize(auto& archive, msg::Live& m) { archive(m.packet); }
void serialize(auto& /*archive*/, msg::LoggedIn& /*m*/) {}
void serialize(auto& archive, msg::HashesDiffer& m) { archive(m.tick); }
void serialize(auto& archive, msg::SeatGrant& m) { archive(m.player, m.token, m.held, m.last_command); }
void serialize(auto& archive, msg::Frames& m) { archive(m.epoch, m.first, m.count, m.bits); }
void serialize(auto& archive, msg::Snapshot& m) { archive(m.epoch, m.tick, m.bits); }
void serialize(auto& archive, msg::Lobbies& m) { archive(m.lobbies); }
void serialize(auto& archive, msg::Modes& m) { archive(mode_field(m.allowed)); }
void serialize(auto& archive, msg::Message& m) { archive(m.id, m.tick, m.payload); }
void serialize(auto& archive, msg::Messages& m) { archive(m.visit, m.messages); }
void serialize(auto& archive, msg::MessagesRead& m) { archive(m.visit, m.count); }

void serialize(auto& /*archive*/, msg::CanMove& /*m*/) {}
void serialize(auto& archive, msg::Transfer& m) { archive(m.bytes); }
void serialize(auto& archive, msg::Standby& m) { archive(m.room, m.token, m.port, m.key); }
void serialize(auto& archive, msg::Claim& m) { archive(m.id, m.people); }
void serialize(auto& archive, msg::ClaimAnswer& m) { archive(m.host_keeps); }
void serialize(auto& archive, msg::Announcement& m) { archive(m.text); }

void serialize(auto& archive, msg::Redirect& m) {
  archive(field("when", m.when, msg::Redirect::When::if_silent, msg::Redirect::When::now), m.place, m.handover);
}

void serialize(auto& archive, msg::StartFeed& m) {
  archive(feed_field(m.feed), m.epoch, field("base", m.base, Base::cheapest, Base::keyframe), m.have, m.run, m.repair);
}

void serialize(auto& archive, msg::Welcome& m) {
  archive(m.visit, m.info, m.listing, m.run, m.tick, m.seats, m.creator, m.first_input, m.command_size,
          m.commands_per_second);
}

void serialize(auto& archive, msg::FrameBase& m) {
  using Kind = msg::FrameBase::Kind;
  archive(m.epoch, field("kind", m.kind, Kind::keyframe, Kind::first_world), m.keyframe, m.server_tick);
}

Bytes encode(const ClientMessage& message) { return to_bytes(message); }
Bytes encode(const ServerMessage& message) { return to_bytes(message); }
Bytes encode(const BulkMessage& message) { return to_bytes(message); }

ClientMessage decode_client_message(ByteView bytes) { return from_bytes<ClientMessage>(bytes); }
ServerMessage decode_server_message(ByteView bytes) { return from_bytes<ServerMessage>(bytes); }
BulkMessage decode_bulk_message(ByteView bytes) { return from_bytes<BulkMessage>(bytes); }

}  // namespace netcore::detail

namespace netcore {

std::string_view name_of(Reason reason) {
  switch (reason) {
    case Reason::left: return "left";
    case Reason::no_answer: return "no_answer";
    case Reason::link_lost: return "link_lost";
    case Reason::untrusted: return "untrusted";
    case Reason::version_mismatch: return "version_mismatch";
    case Reason::wrong_password: return "wrong_password";
    case Reason::server_full: return "server_full";
    case Reason::room_full: return "room_full";
    case Reason::not_joinable: return "not_joinable";
    case Reason::room_closed: return "room_closed";
    case Reason::no_such_room: return "no_such_room";
    case Reason::room_exists: return "room_exists";
    case Reason::mode_forbidden: return "mode_forbidden";
    case Reason::bad_request: return "bad_request";
    case Reason::over_limit: return "over_limit";
    case Reason::refused: return "refused";
    case Reason::kicked: return "kicked";
    case Reason::replaced: return "replaced";
    case Reason::finished: return "finished";
    case Reason::room_failed: return "room_failed";
    case Reason::server_stopped: return "server_stopped";
    case Reason::banned: return "banned";
  }
  return "unknown";
}

}  // namespace netcore
