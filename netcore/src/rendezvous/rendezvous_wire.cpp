#include "rendezvous/rendezvous_wire.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "netcore/socket.hpp"
#include "netcore/text.hpp"
#include "transport/link_rules.hpp"
#include "transport/raw_bytes.hpp"
#include "wire/serializers.hpp"

namespace netcore::detail {
namespace {

// No datagram of ENet's starts like this. The last byte is the version.
constexpr std::array<std::uint8_t, 5> rendezvous_header{0xff, 0xff, 'n', 'r', 1};
// To ENet these two bits would mean compression, which netcore never uses.
constexpr std::uint32_t tunnel_mark = 0x4000'0000;
constexpr std::uint32_t tunnel_mark_mask = 0xc000'0000;

void check_count(const std::vector<Address>& candidates) {
  if (candidates.size() > max_candidates + 1) fail_to_decode("there are too many addresses");
}

void check_text(const std::string& text) {
  if (text.size() > max_card_text || !is_printable(text)) fail_to_decode("a name is too long, or is no text");
}

}  // namespace

void serialize(auto& archive, ServerCard& card) {
  archive(card.name, card.game, card.players, card.bots, card.max_players, card.locked);
  check_text(card.name);
  check_text(card.game);
}

void serialize(auto& archive, rv::Register& m) {
  archive(m.certificate, m.proof, m.candidates, m.listing, m.people);
  if (m.candidates.size() > max_candidates) fail_to_decode("there are too many addresses");
}
void serialize(auto& archive, rv::Lookup& m) {
  archive(m.code, m.game, m.candidates);
  if (m.candidates.size() > max_candidates) fail_to_decode("there are too many addresses");
}
void serialize(auto& archive, rv::Found& m) {
  archive(m.certificate, m.candidates, m.tunnel);
  check_count(m.candidates);
}
void serialize(auto& archive, rv::Introduction& m) {
  archive(m.candidates, m.tunnel);
  check_count(m.candidates);
}
void serialize(auto& archive, rv::Unregister& m) { archive(m.code); }
void serialize(auto& archive, rv::Accept& m) { archive(m.tunnel); }
void serialize(auto& archive, rv::List& m) { archive(m.from); }
void serialize(auto& archive, rv::NewCookie& m) { archive(m.cookie); }
void serialize(auto& /*archive*/, rv::Registered& /*m*/) {}
void serialize(auto& archive, rv::Superseded& m) { archive(m.certificate, m.people); }
void serialize(auto& archive, rv::Listed& m) { archive(m.code, m.card); }
void serialize(auto& archive, rv::Games& m) { archive(m.games, m.next); }
void serialize(auto& archive, rv::Probe& m) { archive(m.host, m.is_answer); }
void serialize(auto& archive, rv::Refused& m) {
  archive(field("why", m.why, rv::Refused::Why::unknown_code, rv::Refused::Why::full));
}

// A NewCookie leaves the cookie's place out, and so is no longer than the shortest request.
void serialize(auto& archive, rv::Message& m) {
  archive(raw_bytes(m.nonce), m.body);
  if (is_request(m.body)) archive(m.cookie);
}

bool is_rendezvous_datagram(ByteView datagram) {
  const ByteView prefix = view_of(rendezvous_header).first(rendezvous_header.size() - 1);
  return datagram.size() > prefix.size() && std::ranges::equal(prefix, datagram.first(prefix.size()));
}

Bytes encode(const rv::Message& message) {
  Bytes datagram = to_bytes(message);
  datagram.insert(datagram.begin(), version_notice().begin(), version_notice().end());
  return datagram;
}

std::optional<rv::Message> decode_rendezvous(ByteView datagram) {
  if (!is_rendezvous_datagram(datagram) || other_version_in(datagram) || datagram.size() > max_datagram_size) return {};
  rv::Message message;
  if (!try_unpack(datagram.subspan(rendezvous_header.size()), loader(message))) return std::nullopt;
  return message;
}

ByteView version_notice() { return view_of(rendezvous_header); }

std::optional<int> other_version_in(ByteView datagram) {
  if (!is_rendezvous_datagram(datagram)) return std::nullopt;
  const int version = std::to_integer<int>(datagram[rendezvous_header.size() - 1]);
  return version == rendezvous_header.back() ? std::nullopt : std::optional{version};
}

Bytes proved_part(const Cookie& cookie, Nonce nonce) {
  Bytes bytes = to_bytes(nonce);
  for (const ByteView part : {view_of(cookie), view_of(std::string_view{"netcore registration"})}) {
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes;
}

std::uint32_t probe_tag(const HostCertificate& certificate) {
  std::uint32_t tag = 0;
  std::memcpy(&tag, certificate.server_key.data(), sizeof tag);
  return tag;
}

bool is_candidate(const Address& address, const Address& rendezvous) {
  const bool reaches_many = address.ipv6 ? address.ipv6->bytes.front() == 0xff : address.host >> 28U >= 14;
  return address.port != 0 && !address.is_any() && !reaches_many && address != rendezvous &&
         (!address.is_loopback() || rendezvous.is_loopback());
}

TunnelId random_tunnel_id() {
  return TunnelId{(static_cast<std::uint32_t>(random_number()) & ~tunnel_mark_mask) | tunnel_mark};
}

std::optional<TunnelId> tunnel_of(ByteView datagram) {
  if (datagram.size() <= tunnel_header_size || datagram.size() > max_datagram_size) return std::nullopt;
  std::uint32_t id = 0;
  for (const std::byte byte : datagram.first(tunnel_header_size)) id = id << 8U | std::to_integer<std::uint32_t>(byte);
  return (id & tunnel_mark_mask) == tunnel_mark ? std::optional{TunnelId{id}} : std::nullopt;
}

ByteView put_in_tunnel(TunnelId tunnel, ByteView datagram, Bytes& buffer) {
  buffer.clear();
  for (std::size_t place = tunnel_header_size; place-- > 0;) {
    buffer.push_back(static_cast<std::byte>(static_cast<std::uint32_t>(tunnel) >> (8 * place)));
  }
  buffer.insert(buffer.end(), datagram.begin(), datagram.end());
  return buffer;
}

}  // namespace netcore::detail
