// The two datagrams of LAN discovery. Both start with a prefix, a kind, a version and the asker's token.
#pragma once

#include <cstdint>
#include <optional>

#include "transport/discovery_reply.hpp"

namespace netcore {

struct DiscoveryAnswer {
  std::uint64_t token = 0;  ///< That of the query.
  ServerCard card;
};

bool is_discovery_datagram(ByteView datagram);

Bytes make_discovery_query(std::uint64_t token);

/// None if the datagram is no answer. Bytes of a text that are not printable UTF-8 become '?'.
std::optional<DiscoveryAnswer> read_discovery_answer(ByteView datagram);

}  // namespace netcore
