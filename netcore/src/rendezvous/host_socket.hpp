#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "rendezvous/rendezvous_client.hpp"
#include "wire/mailbox.hpp"

namespace netcore::detail {

// A server's socket, registered under a join code. It punches toward each guest who asks for the code, and takes the
// datagrams of those who get no direct path out of their tunnels.
class HostSocket final : public DatagramSocket {
 public:
  struct Status {
    std::optional<ServerCard> listing;
    std::uint32_t people = 0;
  };
  struct Trouble {
    std::string text;
  };
  using News = std::variant<JoinCode, rv::Superseded, Trouble>;

  HostSocket(std::shared_ptr<DatagramSocket> inner, const std::string& rendezvous, const PublicKey& server_key,
             std::function<Status()> status);

  // Registers under this code from now on, or under none.
  void own(std::optional<CodeOwnership> ownership);
  [[nodiscard]] const std::optional<CodeOwnership>& ownership() const { return ownership_; }
  [[nodiscard]] const HostCertificate& certificate() const { return certificate_; }
  // None until the rendezvous server has taken it.
  [[nodiscard]] std::optional<JoinCode> code() const;
  std::optional<News> poll() { return news_.take(); }

  void update(Time now) override;
  std::optional<Received> receive() override;
  void send(const Path& path, ByteView bytes) override;
  void flush() override { inner_->flush(); }
  void prepare_wait(WaitSet& set) const override;
  [[nodiscard]] Address address() const override { return inner_->address(); }

 private:
  struct Guest {
    Address address;
    Time heard_at;
  };

  void send_registration();
  void note_trouble(std::string text);
  void take(const Received& datagram);
  void meet(const rv::Introduction& guest);

  std::shared_ptr<DatagramSocket> inner_;
  RendezvousClient rendezvous_;
  PublicKey server_key_;
  std::function<Status()> status_;
  std::optional<CodeOwnership> ownership_;
  HostCertificate certificate_;
  bool registered_ = false;
  bool troubled_ = false;
  Mailbox<News, 16> news_;

  std::map<TunnelId, Guest> guests_;
  std::map<Address, TunnelId> tunnels_;
  Bytes buffer_;
  Time now_;
  Time next_registration_ = Time::min();
  std::optional<Time> unanswered_since_;
  Time played_at_ = Time::min();
};

}  // namespace netcore::detail
