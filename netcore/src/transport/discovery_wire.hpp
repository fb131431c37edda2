// The two datagrams of LAN discovery. Both start with a prefix, a kind, a version and the asker's token.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "netcore/transport.hpp"

namespace netcore {

/// Texts longer than `max_card_text` bytes are cut, between characters.
struct ServerCard {
  std::string name;
  std::string game;
  std::uint32_t players = 0;
  std::uint32_t max_players = 0;
  std::uint64_t instance = 0;    ///< Random for each run: it tells one server on two networks from two servers.
  std::optional<PublicKey> key;  ///< None for a server that does not encrypt.
  std::uint32_t bots = 0;        ///< Of `players`.
  bool locked = false;
};

inline constexpr std::size_t max_card_text = 96;

struct DiscoveryAnswer {
  std::uint64_t token = 0;  ///< That of the query.
  ServerCard card;
};

/// As it is sent: cut, and with a question mark for each byte that is not printable UTF-8.
std::string card_text(std::string_view text);

bool is_discovery_datagram(ByteView datagram);

Bytes make_discovery_query(std::uint64_t token);

/// Empty if `query` is no query. Never larger than `query`, so that it is of no use to someone who forges a sender.
Bytes answer_discovery(ByteView query, const ServerCard& card);

/// None if the datagram is no answer. Bytes of a text that are not printable UTF-8 become '?'.
std::optional<DiscoveryAnswer> read_discovery_answer(ByteView datagram);

}  // namespace netcore
