// Reads ENet's datagrams. ENet itself trusts the other end with its memory and its settings.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "netcore/transport.hpp"

namespace netcore {

/// The number of the peer that a datagram is for. None if it is too short, or for nobody yet.
std::optional<std::size_t> addressed_peer(ByteView datagram);

/// The caller's random number for its connect, if the datagram is a connect as netcore sends it.
std::optional<std::uint32_t> connect_number(ByteView datagram);

/// How much may wait behind a gap in a peer's reliable channels. The sender repeats what is refused.
struct ReorderLimit {
  std::size_t bytes = 0;
  std::uint16_t commands = 0;  ///< For each channel. Empty messages take memory too.
};

struct ValidPrefix {
  std::size_t length = 0;  ///< Up to the first command that is refused; 0 if none is left.
  bool only_live = true;   ///< Nothing in it calls for an answer.
};

/// How much of a datagram is safe for ENet to read.
ValidPrefix valid_prefix(ByteView datagram, const ENetPeer& peer, ReorderLimit limit);

/// The datagram without the messages, or fragments of one, that `keep` turns down. Empty if no command is left.
Bytes filter_messages(ByteView datagram, const std::function<bool(Channel, ByteView)>& keep);

}  // namespace netcore
