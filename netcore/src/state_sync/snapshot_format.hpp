// A snapshot is one or more datagrams, each of which can be read alone:
//
//   header   see DatagramHeader
//   news     in the first datagram only, and not if it is plain: changes to the roster, then events. A base has the
//            seed and the whole roster in their place.
//   changes  in the order of the parts' ids. Each is an Op; how many places of the baseline it skips, or an id; for a
//            run, its length; and then the fields.
#pragma once

#include <cstdint>
#include <optional>

#include "wire/bits.hpp"

namespace netcore::detail {

// Written as a small number, so the usual ones come first.
enum class Op : std::uint8_t {
  end,
  turn,       // how many ticks ago, and a delta against the entity as it was just before
  predicted,  // a run: the remainder of each field that varies among the samples
  delta,      // against the newest sample alone
  removed,
  arrived,    // by id, and whole
  mixed,      // a run: as `predicted`, with a delta for each field that was still
  confirmed,  // a run: coasting has kept these exact
  whole,      // its clearance, and its fields
  withdrawn,  // by id: an arrival that was never acknowledged is gone again
};

constexpr bool is_run(Op op) { return op == Op::predicted || op == Op::mixed || op == Op::confirmed; }
constexpr bool goes_by_id(Op op) { return op == Op::arrived || op == Op::withdrawn; }
constexpr bool is_removal(Op op) { return op == Op::removed || op == Op::withdrawn; }

inline constexpr unsigned usual_op_bits = 1;
inline constexpr unsigned usual_skip_bits = 2;
inline constexpr unsigned usual_turn_age_bits = 1;

// A part's samples are its last values that the client acknowledged. Beside the newest, only recent ones are used.
inline constexpr std::size_t max_samples = 6;
inline constexpr std::int64_t max_sample_age = 127;

inline constexpr std::size_t max_datagrams = 64;

// Places in the baseline, which is sorted by id.
struct PlaceRange {
  std::uint32_t begin = 0;
  std::uint32_t end = UINT32_MAX;
};

struct DatagramHeader {
  std::int64_t baseline_age = 0;  // in ticks; 0 for a base
  std::uint32_t index = 0;
  bool last = true;
  bool complete = true;  // the snapshot leaves no change waiting...
  PlaceRange range;      // ...so whatever this datagram skips in these places is exact
  bool cut = false;      // the level has changed
  bool has_news = false;
};

// A large datagram gets a checksum: what is predicted from a wrong value stays wrong.
void write_datagram(BitWriter& out, Tick tick, const DatagramHeader& header, const BitWriter& news,
                    const BitWriter& changes);
// Throws DecodeError.
DatagramHeader read_datagram_header(BitReader& in, Tick tick);

// Throws DecodeError for an age that no server sends, which bounds what one datagram can make a client coast.
std::int64_t read_age(BitReader& in, unsigned usual_bits = 0);

// 0 for `everyone`, up to 3 for `nobody`.
constexpr std::size_t rank_of(Audience clearance) {
  return static_cast<std::size_t>(clearance) - static_cast<std::size_t>(Audience::everyone);
}
constexpr Audience clearance_of(std::size_t rank) {
  return static_cast<Audience>(rank + static_cast<std::size_t>(Audience::everyone));
}
inline constexpr std::size_t clearances = rank_of(full_clearance) + 1;

}  // namespace netcore::detail
