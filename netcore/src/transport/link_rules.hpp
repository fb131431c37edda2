// The sizes and times that both ends of a link go by.
#pragma once

#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>

#include "netcore/transport.hpp"

namespace netcore {

inline constexpr std::size_t channel_count = 3;
inline constexpr std::uint32_t loopback_host = 0x7f000001;
inline constexpr Address any_address{.ipv6 = Ipv6{}};  ///< Of both families, and any free port.
inline constexpr std::size_t ip_and_udp_headers = 28;  ///< With IPv4.
inline constexpr std::size_t ipv6_and_udp_headers = 48;

/// A transport that lies beneath the encryption takes this much more than the public limits.
inline constexpr std::size_t sealing_allowance = 30;

/// ENet leaves this much of a datagram free.
inline constexpr std::size_t tunnel_header_size = 4;

/// How long `close` goes on delivering.
inline constexpr std::chrono::milliseconds closing_time{3000};
/// How long a reliable message may go unacknowledged. Long, because the layers above keep their own limits.
inline constexpr std::chrono::milliseconds patience{60000};
/// From the second resend on, the wait doubles up to this. Without a bound, a few losses would stall a channel.
inline constexpr std::chrono::milliseconds longest_resend_wait{1000};
/// Added to a steady round trip before a resend, as the other end answers only when it next updates.
inline constexpr std::chrono::milliseconds least_resend_margin{20};
/// The first wait before a connect is repeated, when nothing is known about the round trip.
inline constexpr std::chrono::milliseconds connect_resend_wait{250};

/// What a datagram takes on the wire, with its IP and UDP headers.
constexpr std::size_t wire_size(const Address& remote, ByteView datagram) {
  return datagram.size() + (remote.ipv6 ? ipv6_and_udp_headers : ip_and_udp_headers);
}

/// A server that listens on all addresses answers from IPv4's loopback, which every machine has.
constexpr Address dialable(const Address& address) {
  return address.is_any() ? Address{loopback_host, address.port} : address;
}

constexpr std::size_t index_of(Channel channel) { return static_cast<std::size_t>(channel); }

constexpr std::size_t size_limit(Channel channel) {
  return channel == Channel::live ? max_live_size : max_reliable_size;
}

inline void require_fit(ByteView message, std::size_t limit) {
  if (message.size() <= limit) return;
  throw std::length_error("a message of " + std::to_string(message.size()) + " bytes is over its channel's limit of " +
                          std::to_string(limit));
}

}  // namespace netcore
