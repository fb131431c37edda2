// A frame as bits. Reading needs no game, so a relay room can pass frames on.
#pragma once

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// An empty frame takes two bits.
void write_frame(BitWriter& out, const FrameData& frame);
// Replaces what `frame` holds. Throws DecodeError.
void read_frame(BitReader& in, FrameData& frame);

}  // namespace netcore::detail
