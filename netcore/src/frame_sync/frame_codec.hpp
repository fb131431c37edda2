// A frame as bits. Reading needs no game, so a relay room can pass frames on.
#pragma once

#include "netcore/detail/simulation.hpp"
#include "wire/bits.hpp"

namespace netcore::detail {

// An empty frame takes two bits.
void write_frame(BitWriter& out, const FrameData& frame);
// Replaces what `frame` holds. Throws DecodeError.
void read_frame(BitReader& in, FrameData& frame);

template <class Visitor>
void for_each_frame(BitReader in, Visitor visit) {
  for (FrameData frame; in.left() > 0; visit(frame)) read_frame(in, frame);
}

}  // namespace netcore::detail
