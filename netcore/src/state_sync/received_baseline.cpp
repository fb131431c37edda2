#include "state_sync/received_baseline.hpp"

#include <algorithm>

#include "state_sync/delta.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Each part is coasted up to the baseline once in this many snapshots, so that none has far to go when it changes.
constexpr std::size_t snapshots_between_coasts = 32;

}  // namespace

void PartUpdates::sort() {
  if (!std::ranges::is_sorted(updates, {}, &Update::id)) std::ranges::stable_sort(updates, {}, &Update::id);
  const auto same_part = [](const Update& one, const Update& other) { return one.id == other.id; };
  updates.erase(std::unique(updates.begin(), updates.end(), same_part), updates.end());
}

void ReceivedBaseline::apply(Tick tick, const PartUpdates& snapshot) {
  tick_ = tick;
  const std::size_t known = parts_.size();
  bool removes = false;
  std::size_t next = 0;
  for (const PartUpdates::Update& update : snapshot.updates) {
    while (next < known && parts_[next].id < update.id) ++next;
    Part& part = next < known && parts_[next].id == update.id ? parts_[next] : parts_.emplace_back(Part{update.id});
    if (is_removal(update.op) || update.clearance != part.clearance) part.count = 0;
    part.clearance = update.clearance;
    removes |= is_removal(update.op);
    if (is_removal(update.op)) continue;

    part.count = std::min(part.count + 1, max_samples);
    const std::span used = std::span{part.samples}.first(part.count);
    std::rotate(used.begin(), used.end() - 1, used.end());
    const Fields fields = snapshot.fields_of(update);
    used.front().tick = used.front().coasted_to = tick;
    used.front().fields.assign(fields.begin(), fields.end());
  }
  std::ranges::inplace_merge(parts_, parts_.begin() + static_cast<std::ptrdiff_t>(known), {}, &Part::id);
  if (removes) std::erase_if(parts_, [](const Part& part) { return part.count == 0; });

  for (std::size_t left = (parts_.size() + snapshots_between_coasts - 1) / snapshots_between_coasts; left > 0; --left) {
    Part& part = parts_[next_to_coast_++ % parts_.size()];
    try {
      coast(part, part.samples.front(), tick);
    } catch (const DecodeError&) {
      // The game refuses to load what coasting has made. The server finds the same, and sends the part whole.
      continue;
    }
  }
}

void ReceivedBaseline::coast(const Part& part, Sample& sample, Tick tick) {
  if (is_entity(part.id)) reckoner_.coast(sample.fields, tick - sample.coasted_to, part.clearance);
  sample.coasted_to = tick;
}

const Record& ReceivedBaseline::newest_at(const Part& part, Tick tick) {
  coast(part, newest_ = part.samples.front(), tick);
  return newest_.fields;
}

void ReceivedBaseline::read_changes(BitReader& in, Tick tick, PartUpdates& out, std::vector<PlaceRange>& confirmed) {
  EntityId last_id;
  for (std::uint64_t place = 0;;) {
    const std::uint64_t code = in.read_small(usual_op_bits);
    if (code > static_cast<std::uint64_t>(Op::withdrawn)) fail_to_decode("a value is outside its range");
    const auto op = static_cast<Op>(code);
    if (op == Op::end) return;
    if (goes_by_id(op)) {
      last_id = read_next_id(in, last_id);
      read_whole(in, last_id, op, out);
      continue;
    }

    place += in.read_small(usual_skip_bits);
    const std::uint64_t end = place + 1 + (is_run(op) ? in.read_small() : 0);
    if (end > parts_.size()) fail_to_decode("a snapshot changes what its baseline lacks");
    if (op == Op::confirmed) {
      confirmed.push_back({static_cast<std::uint32_t>(std::exchange(place, end)), static_cast<std::uint32_t>(end)});
    }
    for (; place < end; ++place) {
      Part& part = parts_[static_cast<std::size_t>(place)];
      if (op == Op::whole || op == Op::removed) {
        read_whole(in, part.id, op, out);
      } else if (op == Op::turn) {
        read_turn(in, part, tick, out);
      } else {
        read_delta(in, part, op, tick, out);
      }
    }
  }
}

void ReceivedBaseline::read_whole(BitReader& in, EntityId id, Op op, PartUpdates& out) {
  if (is_removal(op)) return out.updates.push_back({id, op});
  const std::uint64_t rank = in.read_small();
  if (rank >= clearances) fail_to_decode("a value is outside its range");
  const Audience clearance = clearance_of(static_cast<std::size_t>(rank));
  const std::size_t begin = out.fields.size();
  const Samples none;
  DeltaSource source{none, clearance, in, out.fields};
  profiler_->read(reckoner_, id, source, in);
  out.updates.push_back({id, op, clearance, begin, out.fields.size()});
}

void ReceivedBaseline::read_delta(BitReader& in, Part& part, Op op, Tick tick, PartUpdates& out) {
  Samples samples;
  samples.add(newest_at(part, tick), tick - part.samples.front().tick);
  for (Sample& sample : std::span{part.samples}.subspan(1, op == Op::delta ? 0 : part.count - 1)) {
    if (tick - sample.tick > max_sample_age) break;
    coast(part, sample, tick);
    if (!samples.add(sample.fields, tick - sample.tick)) break;
  }
  const std::size_t begin = out.fields.size();
  DeltaSource source{samples, part.clearance, in, out.fields,
                     op == Op::predicted ? StillFields::omitted : StillFields::flagged};
  profiler_->read(reckoner_, part.id, source, in);
  out.updates.push_back({part.id, op, part.clearance, begin, out.fields.size()});
}

void ReceivedBaseline::read_turn(BitReader& in, const Part& part, Tick tick, PartUpdates& out) {
  const Tick before = tick - read_age(in, usual_turn_age_bits) - 1;
  if (!reckoner_.sends_turns() || !is_entity(part.id) || before < tick_) {
    fail_to_decode("a snapshot has an impossible turn");
  }
  const Samples samples{newest_at(part, before)};
  turned_.clear();
  DeltaSource source{samples, part.clearance, in, turned_};
  profiler_->read(reckoner_, part.id, source, in);
  reckoner_.coast(turned_, tick - before, part.clearance);
  out.updates.push_back({part.id, Op::turn, part.clearance, out.fields.size(), out.fields.size() + turned_.size()});
  out.fields.insert(out.fields.end(), turned_.begin(), turned_.end());
}

}  // namespace netcore::detail
