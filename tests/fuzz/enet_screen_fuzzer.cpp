// A datagram from a stranger, before ENet sees it.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "transport/enet_screen.hpp"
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
  const WaitingRoom room{.bytes = 1000, .commands = 8};

  const Screening first = screen(datagram, peer, room);
  require(first.length <= datagram.size());
  const Screening second = screen(datagram.first(first.length), peer, room);
  require(second.length == first.length && second.only_live == first.only_live);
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
