// A datagram from a stranger, before ENet sees it.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "transport/enet_wire.hpp"
#include "transport/link_rules.hpp"

namespace {

using namespace netcore;

void require(bool promise) {
  if (!promise) std::abort();
}

// What was let through ends with a whole command, so it passes again as it is.
void check(ByteView datagram, ENetPeerState state) {
  std::array<ENetChannel, channel_count> channels{};
  ENetPeer peer{};
  peer.state = state;
  peer.channels = channels.data();
  peer.channelCount = channels.size();
  const ReorderLimit limit{.bytes = 1000, .commands = 8};

  const ValidPrefix first = valid_prefix(datagram, peer, limit);
  require(first.length <= datagram.size());
  const ValidPrefix second = valid_prefix(datagram.first(first.length), peer, limit);
  require(second.length == first.length && second.only_live == first.only_live);
  const ByteView valid = datagram.first(first.length);
  require(std::ranges::equal(filter_messages(valid, [](Channel, ByteView) { return true; }), valid));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ByteView datagram = std::as_bytes(std::span{data, size});
  require(addressed_peer(datagram).value_or(0) < ENET_PROTOCOL_MAXIMUM_PEER_ID);
  require(!connect_number(datagram) || size == sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect));
  check(datagram, ENET_PEER_STATE_CONNECTING);
  check(datagram, ENET_PEER_STATE_CONNECTED);
  return 0;
}
