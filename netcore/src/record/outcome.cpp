#include "record/outcome.hpp"

#include <algorithm>
#include <utility>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

void write_emitted(BitWriter& out, const std::vector<EmittedEvent>& events) {
  out.write_natural(events.size());
  for (const EmittedEvent& event : events) write_blob(out, event.payload);
}

void read_emitted(BitReader& in, std::vector<EmittedEvent>& events) {
  for (std::size_t count = in.read_count(in.left()); count > 0; --count) events.push_back({read_blob(in)});
}

}  // namespace

OutcomeWriter::OutcomeWriter(const Simulation& start) {
  BitWriter unused;
  write(unused, start);
}

// Two lists of ids, each sorted and ended by a flag: the parts that changed, with their values, and those that went.
void OutcomeWriter::write(BitWriter& out, const Simulation& world) {
  world.list_parts(parts_);
  BitSink sink{part_};
  EntityId previous;
  for (const EntityId id : parts_) {
    part_.clear();
    world.save_part(id, sink);
    const auto [known, is_new] = packed_.try_emplace(id);
    if (!is_new && std::ranges::equal(known->second, part_.bytes())) continue;
    known->second.assign(part_.bytes().begin(), part_.bytes().end());
    out.write_flag(true);
    write_next_id(out, std::exchange(previous, id), id);
    out.append(part_.reader());
  }
  out.write_flag(false);

  previous = {};
  for (auto known = packed_.begin(); packed_.size() > parts_.size();) {
    if (std::ranges::binary_search(parts_, known->first)) {
      ++known;
      continue;
    }
    out.write_flag(true);
    write_next_id(out, std::exchange(previous, known->first), known->first);
    known = packed_.erase(known);
  }
  out.write_flag(false);

  write_emitted(out, world.core().events);
  write_emitted(out, world.core().messages);
}

void play_outcome(BitReader& in, const FrameData& frame, Simulation& world) {
  WorldCore& core = world.core();
  world.begin_tick(frame);
  update_roster(core, frame);

  BitSource source{in};
  for (EntityId id; in.read_flag();) {
    id = read_next_id(in, id);
    world.load_part(id, source);
  }
  for (EntityId id; in.read_flag();) {
    id = read_next_id(in, id);
    world.erase_part(id);
  }
  read_emitted(in, core.events);
  read_emitted(in, core.messages);
  world.end_tick(frame);
}

}  // namespace netcore::detail
