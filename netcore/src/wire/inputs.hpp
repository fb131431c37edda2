// The inputs of a client's packet, each coded against the same seat's input of the tick before. A relay room has no
// rules to tell it an input's fields, so this works on the packed bits.
#pragma once

#include <span>
#include <vector>

#include "wire/bits.hpp"

namespace netcore::detail {

inline constexpr std::size_t max_inputs_per_packet = 128;  // ticks

// `inputs` has one for each seat for the first tick, then for the second, and so on.
void write_inputs(BitWriter& out, std::span<const Packed> inputs, std::size_t seats);
// Replaces what `inputs` holds. Throws DecodeError.
void read_inputs(BitReader& in, std::size_t seats, std::vector<Packed>& inputs);

}  // namespace netcore::detail
