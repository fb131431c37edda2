// Reads a datagram before ENet does, which trusts the other end with its memory and its settings.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "netcore/types.hpp"

namespace netcore {

/// The number of the peer that a datagram is for. None if it is too short, or for nobody yet.
std::optional<std::size_t> addressed_peer(ByteView datagram);

/// The caller's random number for its connect, if the datagram is a connect as netcore sends it.
std::optional<std::uint32_t> connect_number(ByteView datagram);

/// How much may wait behind a gap in a peer's reliable channels. The sender repeats what is refused.
struct WaitingRoom {
  std::size_t bytes = 0;
  std::uint16_t commands = 0;  ///< For each channel. Empty messages take memory too.
};

struct Screening {
  std::size_t length = 0;  ///< Up to the first command that is refused; 0 if none is left.
  bool only_live = true;   ///< Nothing in it calls for an answer.
};

Screening screen(ByteView datagram, const ENetPeer& peer, WaitingRoom room);

}  // namespace netcore
