// The datagrams between hosts, guests and a rendezvous server. docs/reference/protocol.md tells the order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rendezvous/join_code.hpp"
#include "transport/discovery_wire.hpp"

namespace netcore::detail {

// Random, and chosen by whoever asks. An answer repeats it, so a stranger who forges the sender gets nowhere.
using Nonce = std::uint64_t;
// Proves that its holder can receive at the address that it sends from.
using Cookie = Digest;
enum class TunnelId : std::uint32_t {};

inline constexpr std::size_t max_candidates = 6;
inline constexpr Duration registration_lifetime = std::chrono::seconds{30};
inline constexpr Duration tunnel_lifetime = std::chrono::seconds{10};

namespace rv {

struct Register {
  HostCertificate certificate;
  Signature proof{};  // by its signer, of the cookie and the nonce
  std::vector<Address> candidates;
  std::optional<ServerCard> listing;
  std::uint32_t people = 0;
};

struct Unregister {
  JoinCode code{};
};

struct Lookup {
  std::optional<JoinCode> code;  // none for any listed game...
  std::string game;              // ...of this name
  std::vector<Address> candidates;
};

// The host's half of asking for a tunnel.
struct Accept {
  TunnelId tunnel{};
};

struct List {
  JoinCode from{};
};

// The only answer to a request without a good cookie.
struct NewCookie {
  Cookie cookie{};
};

struct Registered {};

// A later host has the code.
struct Superseded {
  HostCertificate certificate;
  std::uint32_t people = 0;
};

struct Found {
  HostCertificate certificate;
  std::vector<Address> candidates;
  std::optional<TunnelId> tunnel;
};

struct Introduction {
  std::vector<Address> candidates;  // the guest's, and first the one that the rendezvous server sees
  std::optional<TunnelId> tunnel;
};

struct Listed {
  JoinCode code{};
  ServerCard card;
};

struct Games {
  std::vector<Listed> games;
  std::optional<JoinCode> next;
};

struct Refused {
  enum class Why : std::uint8_t { unknown_code, no_free_game, too_many_guesses, full };
  Why why = Why::unknown_code;
};

// Between a guest and a host. It opens the sender's NAT, and its answer shows that the path works both ways.
struct Probe {
  std::uint32_t host = 0;  // see `probe_tag`
  bool is_answer = false;
};

using Body = std::variant<Register, Unregister, Lookup, Accept, List, NewCookie, Registered, Superseded, Found,
                          Introduction, Games, Refused, Probe>;

struct Message {
  Nonce nonce = 0;
  Cookie cookie{};  // zeros, except in a request
  Body body;
};

inline bool is_request(const Body& body) { return body.index() < Body{NewCookie{}}.index(); }

}  // namespace rv

// Whether it is of this protocol, in any version.
bool is_rendezvous_datagram(ByteView datagram);
Bytes encode(const rv::Message& message);
// None unless it is one whole message of this version, within the limits.
std::optional<rv::Message> decode_rendezvous(ByteView datagram);
// The answer to a datagram of another version, which is the same in all of them but for its last byte.
ByteView version_notice();
// The version that such a notice names, if the datagram is one.
std::optional<int> other_version_in(ByteView datagram);

Bytes proved_part(const Cookie& cookie, Nonce nonce);
// Tells this host from another at the same private address, and gives nothing of the code away.
std::uint32_t probe_tag(const HostCertificate& certificate);
// Whether to send to an address that a stranger has named.
bool is_candidate(const Address& address, const Address& rendezvous);

// A tunnelled datagram is `tunnel_header_size` bytes that name the tunnel, and then the datagram as it was.
TunnelId random_tunnel_id();
std::optional<TunnelId> tunnel_of(ByteView datagram);
ByteView put_in_tunnel(TunnelId tunnel, ByteView datagram, Bytes& buffer);

}  // namespace netcore::detail
