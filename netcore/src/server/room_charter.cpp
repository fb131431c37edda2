#include "server/room_charter.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "wire/hex.hpp"
#include "wire/serializers.hpp"

namespace netcore::detail {
namespace {

constexpr std::uint8_t charter_version = 1;
constexpr std::string_view token_version = "1-";
constexpr Duration longest_input_wait = std::chrono::seconds{5};

Digest digest_for_room(const SecretKey& key, std::string_view purpose, std::uint64_t room_id, const std::string& text) {
  const std::string message = std::to_string(room_id) + ':' + text;
  return keyed_digest(key, purpose, std::as_bytes(std::span{message}));
}

}  // namespace

void serialize(auto& archive, RoomCharter& charter) {
  std::uint8_t version = charter_version;
  archive(version);
  if (version != charter_version) fail_to_decode("the room's options are from a newer version");
  RoomOptions& options = charter.options;
  archive(options.tick_rate, options.size, options.spectators, mode_field(options.modes), options.seat_expiry,
          options.room_expiry, options.input_wait, charter.lock, charter.has_creator);
}

RoomCharter RoomCharter::of(RoomOptions options, const SecretKey& key, std::uint64_t room_id, bool has_creator) {
  const std::string password = std::exchange(options.password, {});
  RoomCharter charter{.options = std::move(options), .has_creator = has_creator};
  if (!password.empty()) charter.lock = digest_for_room(key, "room password", room_id, password);
  return charter;
}

RoomCharter RoomCharter::load(ByteView bytes) { return from_bytes<RoomCharter>(bytes); }

RoomCharter RoomCharter::with(RoomOptions changed, const SecretKey& key, std::uint64_t room_id) const {
  RoomCharter charter = of(std::move(changed), key, room_id, has_creator);
  if (!charter.lock) charter.lock = lock;
  return charter;
}

RoomCharter RoomCharter::under(RoomOptions lobby, const SecretKey& key, std::uint64_t room_id) const {
  lobby.tick_rate = options.tick_rate;
  lobby.input_wait = options.input_wait;
  lobby.size = std::min(lobby.size, options.size);
  lobby.spectators = std::min(lobby.spectators, options.spectators);
  if (lobby.modes == Mode::both) lobby.modes = options.modes;
  if (lock) lobby.password.clear();
  return with(std::move(lobby), key, room_id);
}

Bytes RoomCharter::save(const RoomOptions& lobby, const SecretKey& key, std::uint64_t room_id) const {
  RoomCharter own = *this;
  if (opens_with(lobby.password, key, room_id)) own.lock.reset();
  return to_bytes(own);
}

bool RoomCharter::opens_with(const std::string& password, const SecretKey& key, std::uint64_t room_id) const {
  const Digest tried = digest_for_room(key, "room password", room_id, password);
  return !lock || same_secret(std::as_bytes(std::span{*lock}), std::as_bytes(std::span{tried}));
}

std::string fault_in_modes(Mode modes, const RoomOptions& lobby) {
  if (lobby.modes == Mode::both || modes == lobby.modes) return {};
  return "this lobby only allows " + std::string{name_of(lobby.modes)} + " sync";
}

std::string fault_in(const RoomOptions& options, const RoomOptions& lobby) {
  if (std::string fault = fault_in_modes(options.modes, lobby); !fault.empty()) return fault;
  if (lobby.spectators == 0 && options.spectators > 0) return "this lobby allows no spectators";
  if (options.tick_rate < min_tick_rate || options.tick_rate > max_tick_rate) {
    return "the tick rate must be from 10 to 60, not " + std::to_string(options.tick_rate);
  }
  if (options.size < 1 || options.size > max_room_size) {
    return "a room's size must be from 1 to 1000, not " + std::to_string(options.size);
  }
  if (options.spectators < 0) return "a room's number of spectators cannot be negative";
  if (options.input_wait < Duration{} || options.input_wait > longest_input_wait) {
    return "a room can wait for an input from 0 to 5 seconds";
  }
  if (options.seat_expiry < Duration{} || options.room_expiry.value_or(Duration{}) < Duration{}) {
    return "an expiry cannot be negative";
  }
  return {};
}

std::string seat_token(const SecretKey& key, std::uint64_t room_id, PlayerId player, std::uint32_t salt) {
  const std::string number = std::to_string(player.value);
  const auto proof = digest_for_room(key, "seat token", room_id, number + ':' + std::to_string(salt));
  return std::string{token_version} + number + '-' + in_hex(std::as_bytes(std::span{proof}));
}

PlayerId player_of_token(const std::string& token) {
  if (!token.starts_with(token_version)) return {};
  PlayerId player;
  std::from_chars(token.data() + token_version.size(), token.data() + token.size(), player.value);
  return player;
}

}  // namespace netcore::detail
