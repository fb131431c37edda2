// A server's side of LAN discovery.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "netcore/socket.hpp"

namespace netcore {

/// Texts longer than `max_card_text` bytes are cut, between characters.
struct ServerCard {
  std::string name;
  std::string game;
  std::uint32_t players = 0;
  std::uint32_t max_players = 0;
  std::uint64_t instance = 0;    ///< Random for each run: it tells one server on two networks from two servers.
  std::optional<PublicKey> key;  ///< None for a server that does not encrypt.
};

inline constexpr std::size_t max_card_text = 96;

/// Empty if `query` is no query. Never larger than `query`, so that it is of no use to someone who forges a sender.
Bytes answer_discovery(ByteView query, const ServerCard& card);

/// A socket that answers the discovery queries among what `inner` receives, so many a second for each `Origin`.
std::shared_ptr<DatagramSocket> answer_queries(std::shared_ptr<DatagramSocket> inner, std::uint32_t per_second,
                                               std::function<Bytes(ByteView)> answer);

}  // namespace netcore
