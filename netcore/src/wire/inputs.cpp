// A seat's first input is sent whole. Its later ones share one mask, of the nibbles that change anywhere among them,
// and send only those. So a held key costs a bit a tick, and a stick costs its low bits.
#include "wire/inputs.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "netcore/room.hpp"

namespace netcore::detail {
namespace {

constexpr unsigned usual_ticks_bits = 2;
constexpr unsigned usual_input_size_bits = 4;
constexpr unsigned usual_mask_size_bits = 2;

struct ChangeMask {
  std::array<bool, 2 * max_input_size> changes{};
  std::size_t size = 0;  // no nibble from here on changes
};

std::size_t nibbles_in(const Packed& input) { return (input.bits + 3) / 4; }
unsigned nibble_width(const Packed& input, std::size_t index) {
  return static_cast<unsigned>(std::min<std::size_t>(4, input.bits - 4 * index));
}

// An input reads as zeros past its end.
unsigned nibble_at(const Packed& input, std::size_t index) {
  if (index >= nibbles_in(input)) return 0;
  return static_cast<unsigned>(static_cast<unsigned char>(input.bytes[index / 2])) >> (index % 2 * 4) & 0xfU;
}

ChangeMask changes_of_seat(std::span<const Packed> inputs, std::size_t seat, std::size_t seats) {
  ChangeMask mask;
  for (std::size_t at = seat + seats; at < inputs.size(); at += seats) {
    for (std::size_t index = 0; index < nibbles_in(inputs[at]); ++index) {
      if (nibble_at(inputs[at], index) == nibble_at(inputs[at - seats], index)) continue;
      mask.changes.at(index) = true;
      mask.size = std::max(mask.size, index + 1);
    }
  }
  return mask;
}

void write_mask(BitWriter& out, const ChangeMask& mask) {
  out.write_small(mask.size, usual_mask_size_bits);
  for (const bool changes : std::span{mask.changes}.first(mask.size)) out.write_flag(changes);
}

ChangeMask read_mask(BitReader& in) {
  ChangeMask mask;
  const std::uint64_t size = in.read_small(usual_mask_size_bits);
  if (size > mask.changes.size()) fail_to_decode("an input is too large");
  mask.size = static_cast<std::size_t>(size);
  for (bool& changes : std::span{mask.changes}.first(mask.size)) changes = in.read_flag();
  return mask;
}

std::size_t read_input_size(BitReader& in) {
  const std::uint64_t size = in.read_small(usual_input_size_bits);
  if (size > max_input_size * 8) fail_to_decode("an input is too large");
  return static_cast<std::size_t>(size);
}

void write_input_delta(BitWriter& out, const Packed& input, const Packed& before, const ChangeMask& mask) {
  out.write_flag(input.bits != before.bits);
  if (input.bits != before.bits) out.write_small(input.bits, usual_input_size_bits);
  for (std::size_t index = 0; index < std::min(mask.size, nibbles_in(input)); ++index) {
    if (mask.changes.at(index)) out.write(nibble_at(input, index), nibble_width(input, index));
  }
}

Packed read_input_delta(BitReader& in, const Packed& before, const ChangeMask& mask) {
  Packed input{.bits = in.read_flag() ? read_input_size(in) : before.bits};
  input.bytes.resize(bytes_for(input.bits));
  for (std::size_t index = 0; index < nibbles_in(input); ++index) {
    const unsigned width = nibble_width(input, index);
    const std::uint64_t nibble = mask.changes.at(index) ? in.read(width) : low_bits(nibble_at(before, index), width);
    char& byte = input.bytes[index / 2];
    byte = static_cast<char>(static_cast<unsigned char>(byte) | nibble << (index % 2 * 4));
  }
  return input;
}

void write_seat_inputs(BitWriter& out, std::span<const Packed> inputs, std::size_t seat, std::size_t seats) {
  out.write_small(inputs[seat].bits, usual_input_size_bits);
  out.append(BitReader{inputs[seat]});
  std::optional<ChangeMask> mask;
  for (std::size_t at = seat + seats; at < inputs.size(); at += seats) {
    const bool changed = inputs[at] != inputs[at - seats];
    out.write_flag(changed);
    if (!changed) continue;
    if (!mask) write_mask(out, mask.emplace(changes_of_seat(inputs, seat, seats)));
    write_input_delta(out, inputs[at], inputs[at - seats], *mask);
  }
}

void read_seat_inputs(BitReader& in, std::span<Packed> inputs, std::size_t seat, std::size_t seats) {
  inputs[seat] = in.read_packed(read_input_size(in));
  std::optional<ChangeMask> mask;
  for (std::size_t at = seat + seats; at < inputs.size(); at += seats) {
    if (in.read_flag()) {
      if (!mask) mask = read_mask(in);
      inputs[at] = read_input_delta(in, inputs[at - seats], *mask);
    } else {
      inputs[at] = inputs[at - seats];
    }
  }
}

}  // namespace

void write_inputs(BitWriter& out, std::span<const Packed> inputs, std::size_t seats) {
  out.write_small(inputs.empty() ? 0 : inputs.size() / seats, usual_ticks_bits);
  for (std::size_t seat = 0; seat < seats && !inputs.empty(); ++seat) write_seat_inputs(out, inputs, seat, seats);
}

void read_inputs(BitReader& in, std::size_t seats, std::vector<Packed>& inputs) {
  const std::uint64_t ticks = in.read_small(usual_ticks_bits);
  if (ticks > max_inputs_per_packet) fail_to_decode("a packet has too many inputs");
  inputs.resize(static_cast<std::size_t>(ticks) * seats);
  for (std::size_t seat = 0; seat < seats && !inputs.empty(); ++seat) read_seat_inputs(in, inputs, seat, seats);
}

}  // namespace netcore::detail
