// Release 1.0's Walk had no bumps and no evening. Its replays and journals hold hashes of their worlds, so such a
// "classic" room must still play the same, and pack to the same bits.
#pragma once

#include "netcore/serialize.hpp"

namespace walk {

/// Transfers a field that 1.0 stored, or in its place `mark`, a value that 1.0 never did. Returns whether it was the
/// field. If not, the caller goes on with today's fields, this one among them.
template <class Archive, class T, class... Range>
bool classic_field(Archive& archive, bool& is_classic, const char* name, T& value, T mark, Range... range) {
  T stored = is_classic ? value : mark;
  archive(netcore::field(name, stored, range...));
  if constexpr (Archive::is_loading::value) {
    value = stored;
    is_classic = stored != mark;
  }
  return is_classic;
}

}  // namespace walk
