#include "frame_sync/frame_codec.hpp"

#include "netcore/room.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Stored in replays: add new kinds at the end.
enum class Tag : std::uint8_t { end, hash, command, join, connection, silence, leave, lag };

constexpr unsigned usual_size_bits = 4;
constexpr unsigned usual_lag_bits = 12;

void write_tag(BitWriter& out, Tag tag) { out.write_small(static_cast<std::uint64_t>(tag)); }

void write_tag(BitWriter& out, Tag tag, PlayerId player) {
  write_tag(out, tag);
  out.write_natural(player.value);
}

PlayerId read_player(BitReader& in, PlayerId after = {}) {
  return {after.value + static_cast<std::uint32_t>(in.read_count(UINT32_MAX - after.value))};
}

// Nearly all of a log is inputs, so they have no tag, and each gives only what differs from the one before.
void write_inputs(BitWriter& out, const std::vector<FrameData::Input>& inputs) {
  const FrameData::Input* previous = nullptr;
  for (const FrameData::Input& input : inputs) {
    out.write_flag(true);
    out.write_natural(input.player.value - 1 - (previous ? previous->player.value : 0));
    const bool same_size = previous && previous->value.bits == input.value.bits;
    if (previous) out.write_flag(same_size);
    if (!same_size) out.write_small(input.value.bits, usual_size_bits);
    out.append(BitReader{input.value});
    previous = &input;
  }
  out.write_flag(false);
}

void read_inputs(BitReader& in, std::vector<FrameData::Input>& inputs) {
  PlayerId player;
  std::uint64_t size = 0;
  while (in.read_flag()) {
    player = read_player(in, {player.value + 1});
    if (inputs.empty() || !in.read_flag()) size = in.read_small(usual_size_bits);
    if (size > max_input_size * 8) fail_to_decode("an input is too large");
    if (inputs.size() == max_room_size) fail_to_decode("a frame has too many inputs");
    inputs.push_back({player, in.read_packed(static_cast<std::size_t>(size))});
  }
}

FrameData::Join read_join(BitReader& in) {
  return {read_player(in), read_value<std::string>(in), read_blob(in), static_cast<std::uint32_t>(in.read(32))};
}

void read_lag(BitReader& in, std::vector<FrameData::Lag>& lags) {
  if (lags.size() == max_room_size) fail_to_decode("a frame has too many lags");
  lags.push_back({read_player(in), static_cast<std::uint32_t>(in.read_small(usual_lag_bits))});
}

bool read_record(BitReader& in, FrameData& frame) {
  switch (static_cast<Tag>(std::min<std::uint64_t>(in.read_small(), UINT8_MAX))) {
    case Tag::end: return false;
    case Tag::hash: frame.hash = static_cast<std::uint32_t>(in.read(32)); return true;
    case Tag::join: frame.joins.push_back(read_join(in)); return true;
    case Tag::connection: frame.connections.push_back({read_player(in), in.read_flag()}); return true;
    case Tag::silence: frame.silences.push_back(read_player(in)); return true;
    case Tag::leave: frame.leaves.push_back(read_player(in)); return true;
    case Tag::lag: read_lag(in, frame.lags); return true;
    case Tag::command:
      frame.commands.push_back({read_player(in)});
      if (in.read_flag()) frame.commands.back().payload = read_blob(in);
      return true;
  }
  fail_to_decode("a frame has a record of an unknown kind");
}

}  // namespace

void write_frame(BitWriter& out, const FrameData& frame) {
  write_inputs(out, frame.inputs);
  if (frame.hash) {
    write_tag(out, Tag::hash);
    out.write(*frame.hash, 32);
  }
  for (const FrameData::Join& join : frame.joins) {
    write_tag(out, Tag::join, join.player);
    write_value(out, join.name);
    write_blob(out, join.profile);
    out.write(join.salt, 32);
  }
  for (const FrameData::Connection& change : frame.connections) {
    write_tag(out, Tag::connection, change.player);
    out.write_flag(change.connected);
  }
  for (const PlayerId player : frame.silences) write_tag(out, Tag::silence, player);
  for (const FrameData::Lag& lag : frame.lags) {
    write_tag(out, Tag::lag, lag.player);
    out.write_small(lag.value, usual_lag_bits);
  }
  for (const FrameData::Command& command : frame.commands) {
    write_tag(out, Tag::command, command.player);
    out.write_flag(command.payload.has_value());
    if (command.payload) write_blob(out, *command.payload);
  }
  for (const PlayerId player : frame.leaves) write_tag(out, Tag::leave, player);
  write_tag(out, Tag::end);
}

void read_frame(BitReader& in, FrameData& frame) {
  frame.clear();
  read_inputs(in, frame.inputs);
  while (read_record(in, frame)) {
  }
}

}  // namespace netcore::detail
