// The state feed's decoder, deep in a crowded match. Damage rarely passes a datagram's checksum, so each input is also
// tried as the changes of a datagram with a good one.
#include <cstdint>
#include <cstdlib>

#include "netcore/rules.hpp"
#include "state_sync/state_feed.hpp"
#include "state_sync/state_receiver.hpp"
#include "support/swarm.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

struct Datagram {
  Tick tick;
  Bytes bytes;
  bool reliable = false;
};

const CompiledRules& swarm_rules() {
  static const CompiledRules rules =
      make_rules(test_support::SwarmKeeper{.script = [](auto& world) { test_support::stir(world, 24); }});
  return rules;
}

std::unique_ptr<Simulation> blank_world() {
  std::unique_ptr<Simulation> world = swarm_rules()->make_world({});
  world->core().tick_rate = 20;
  return world;
}

// The client acknowledges everything, three ticks late.
std::vector<Datagram> record_feed() {
  const PlayerId player{1};
  const Viewer viewer{{&player, 1}};
  const std::unique_ptr<Simulation> world = blank_world();
  world->step({.joins = {{player, "ada"}}}, Certainty::confirmed);
  ReplicationState replication{*world};
  StateFeed feed{0, replication};

  std::vector<Datagram> datagrams;
  while (world->tick() < Tick{16}) {
    while (const std::optional<BulkMessage> message = feed.next_bulk(viewer)) {
      datagrams.push_back({world->tick(), std::get<msg::Snapshot>(*message).bits, true});
    }
    world->step({}, Certainty::confirmed);
    replication.update({}, feed.needs());
    feed.acknowledge({.through = world->tick() - 3});
    for (const BitWriter& bits : feed.write_live(viewer, 900)) datagrams.push_back({world->tick(), bits.to_bytes()});
  }
  return datagrams;
}

bool give(StateReceiver& receiver, const Datagram& datagram) {
  BitReader in{datagram.bytes};
  try {
    datagram.reliable ? receiver.read_reliable(in, datagram.tick)
                      : static_cast<void>(receiver.read_live(in, datagram.tick));
    return true;
  } catch (const DecodeError&) {
    return false;
  }
}

}  // namespace

// The input's first byte picks the datagram that it takes the place of, and its second says how.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<Datagram> feed = record_feed();
  if (size < 2) return 0;
  const std::size_t replaced = data[0] % feed.size();
  const unsigned how = data[1];
  const ByteView input = std::as_bytes(std::span{data, size}).subspan(2);

  Datagram forged = feed[replaced];
  if (how % 3 == 0) {
    forged.bytes.assign(input.begin(), input.end());
  } else if (how % 3 == 1) {
    for (std::size_t at = 0; at < std::min(input.size(), forged.bytes.size()); ++at) forged.bytes[at] ^= input[at];
  } else {
    BitWriter changes;
    changes.write_bytes(input);
    BitWriter out;
    const DatagramHeader header{
        .baseline_age = 3, .index = how >> 2U & 1U, .last = (how & 8U) != 0, .complete = (how & 16U) != 0};
    write_datagram(out, forged.tick, header, {}, changes);
    forged.bytes = out.to_bytes();
  }

  BandwidthProfile profile;
  BandwidthProfiler profiler{profile};
  StateReceiver receiver{blank_world(), profiler, [] {}};
  for (std::size_t at = 0; at < feed.size(); ++at) {
    profiler.turn(at == replaced);
    const bool taken = give(receiver, at == replaced ? forged : feed[at]);
    if (!taken && at < replaced) std::abort();
    if (receiver.world()) static_cast<void>(receiver.acknowledgement());
  }
  return 0;
}
