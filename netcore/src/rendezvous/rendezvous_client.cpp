#include "rendezvous/rendezvous_client.hpp"

#include <algorithm>
#include <utility>

#include "netcore/rendezvous.hpp"
#include "platform/network.hpp"
#include "transport/link_rules.hpp"

namespace netcore::detail {

RendezvousClient::RendezvousClient(DatagramSocket& socket, const std::string& server)
    : socket_{&socket}, addresses_{resolve_all(server, default_rendezvous_port)} {
  std::ranges::transform(addresses_, addresses_.begin(), dialable);
  // Only over IPv4 does it see the address that a NAT gives, and the machine knows its own of IPv6.
  if (!addresses_.front().ipv6 && platform::has_ipv4_beyond_loopback()) {
    std::erase_if(addresses_, [](const Address& address) { return address.ipv6.has_value(); });
  }
}

std::string RendezvousClient::mismatch() const {
  if (!other_version_) return {};
  return "the rendezvous server speaks version " + std::to_string(*other_version_) + ", and this program version " +
         std::to_string(std::to_integer<int>(version_notice().back()));
}

void RendezvousClient::ask(rv::Body request) {
  const Bytes datagram = encode({nonce_, cookie_, std::move(request)});
  for (const Address& address : addresses_) socket_->send({address}, datagram);
}

std::optional<rv::Body> RendezvousClient::read(const DatagramSocket::Received& datagram) {
  if (std::ranges::count(addresses_, datagram.path.remote) == 0) return std::nullopt;
  other_version_ = other_version_in(datagram.bytes);
  std::optional<rv::Message> message = decode_rendezvous(datagram.bytes);
  if (!message || message->nonce != nonce_) return std::nullopt;
  addresses_ = {datagram.path.remote};
  if (const auto* fresh = std::get_if<rv::NewCookie>(&message->body)) cookie_ = fresh->cookie;
  return std::move(message->body);
}

std::vector<Address> RendezvousClient::own_addresses() const {
  std::vector<Address> addresses = platform::dialable_addresses(socket_->address());
  addresses.resize(std::min(addresses.size(), max_candidates));
  return addresses;
}

}  // namespace netcore::detail
