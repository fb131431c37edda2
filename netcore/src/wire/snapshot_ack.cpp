#include "wire/snapshot_ack.hpp"

#include <algorithm>

namespace netcore::detail {

DatagramSet SnapshotAck::arrived(Tick tick) const {
  const auto gap = std::ranges::lower_bound(gaps, tick, {}, &Gap::last);
  return gap != gaps.end() && gap->first <= tick ? gap->arrived : all_datagrams;
}

// Back from `through`.
void write_gaps(BitWriter& out, const SnapshotAck& ack) {
  out.write_small(ack.gaps.size());
  Tick next = ack.through;
  for (auto gap = ack.gaps.rbegin(); gap != ack.gaps.rend(); ++gap) {
    out.write_small(static_cast<std::uint64_t>(next - gap->last), 1);
    out.write_natural(gap->arrived);
    if (gap->arrived == 0) out.write_small(static_cast<std::uint64_t>(gap->last - gap->first));
    next = gap->first - 1;
  }
}

void read_gaps(BitReader& in, SnapshotAck& ack) {
  const std::uint64_t count = in.read_small();
  if (count > SnapshotAck::max_gaps) fail_to_decode("an acknowledgement has too many gaps");
  ack.gaps.resize(static_cast<std::size_t>(count));
  Tick next = ack.through;
  for (auto gap = ack.gaps.rbegin(); gap != ack.gaps.rend(); ++gap) {
    gap->last = next - static_cast<std::int64_t>(in.read_small(1));
    gap->arrived = in.read_natural();
    gap->first = gap->last - (gap->arrived == 0 ? static_cast<std::int64_t>(in.read_small()) : 0);
    next = gap->first - 1;
  }
}

}  // namespace netcore::detail
