#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/socket.hpp"
#include "rendezvous/rendezvous_wire.hpp"

namespace netcore::detail {

// What hosts, guests and listings share: asking a rendezvous server, and knowing its answers from forged ones.
class RendezvousClient {
 public:
  // Looks the name up. Throws what `resolve_all` throws.
  RendezvousClient(DatagramSocket& socket, const std::string& server);

  [[nodiscard]] const Address& server() const { return addresses_.front(); }
  [[nodiscard]] Nonce nonce() const { return nonce_; }
  [[nodiscard]] const Cookie& cookie() const { return cookie_; }
  // Why it cannot be used, if it has said that it speaks another version.
  [[nodiscard]] std::string mismatch() const;

  // Until one of the name's addresses has answered, it asks them all.
  void ask(rv::Body request);
  // A NewCookie has been taken already, and means that the request must be made again.
  std::optional<rv::Body> read(const DatagramSocket::Received& datagram);
  // What others may reach this socket at, if no NAT is between.
  [[nodiscard]] std::vector<Address> own_addresses() const;

 private:
  DatagramSocket* socket_;
  std::vector<Address> addresses_;
  Nonce nonce_ = random_number();
  Cookie cookie_{};
  std::optional<int> other_version_;
};

}  // namespace netcore::detail
