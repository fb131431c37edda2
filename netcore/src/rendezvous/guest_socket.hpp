#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "netcore/notice.hpp"
#include "rendezvous/rendezvous_client.hpp"

namespace netcore::detail {

// A client's socket that can find the host of a join code. It punches toward each of the host's addresses, and takes
// the first that answers. If none does, the rendezvous server's own address stands for a tunnel to the host.
class GuestSocket final : public DatagramSocket {
 public:
  GuestSocket(std::shared_ptr<DatagramSocket> inner, const std::string& rendezvous);

  // With no code, any listed game of this name.
  void look_for(std::optional<JoinCode> code, std::string game = {});
  // Call on each update for as long as a path is needed. It has none until one has been found since the search began.
  std::optional<Address> search(Time now);
  void stop_searching();

  [[nodiscard]] const Address& tunnel_address() const { return rendezvous_.server(); }
  // The latest that was found.
  [[nodiscard]] const std::optional<HostCertificate>& host() const { return host_; }
  // Why the last look-up found nothing, if the rendezvous server has said.
  [[nodiscard]] const std::optional<notice::Out>& refusal() const { return refusal_; }
  // For a search that has taken too long.
  [[nodiscard]] std::string what_is_silent() const;

  void update(Time now) override { inner_->update(now); }
  std::optional<Received> receive() override;
  void send(const Path& path, ByteView bytes) override;
  void flush() override { inner_->flush(); }
  void prepare_wait(WaitSet& set) const override;
  [[nodiscard]] Address address() const override { return inner_->address(); }

 private:
  struct Search {
    Time now;
    Time asked_at = Time::min();
    Time probed_at = Time::min();
    std::optional<Time> tunnel_from;
    std::optional<Address> direct;
  };

  void ask();
  void probe();
  void take(const Received& datagram);
  void take(const rv::Found& found);
  void take(rv::Refused refused);

  std::shared_ptr<DatagramSocket> inner_;
  RendezvousClient rendezvous_;
  std::optional<JoinCode> code_;
  std::string game_;
  std::optional<Search> search_;
  std::optional<HostCertificate> host_;
  std::vector<Address> candidates_;
  std::optional<TunnelId> tunnel_;
  std::optional<notice::Out> refusal_;
  Bytes buffer_;
};

}  // namespace netcore::detail
