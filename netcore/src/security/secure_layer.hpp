// What an encrypting server and an encrypting client share: all but their halves of the handshake.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "security/link_cipher.hpp"
#include "transport/link_map.hpp"

namespace netcore {

class SecureLayer : public Transport {
 public:
  void close(LinkId link) override;
  void drop(LinkId link) override;
  void wait(Duration limit) override { inner_->wait(limit); }
  void update(Time now) override;
  std::optional<TransportEvent> poll() override;
  void send(LinkId link, Channel channel, ByteView message) override;
  void flush() override { inner_->flush(); }

  LinkId connect(Address address) override { return inner_->connect(address); }
  [[nodiscard]] std::size_t backlog(LinkId link) const override { return inner_->backlog(link); }
  [[nodiscard]] bool closing() const override { return inner_->closing(); }
  [[nodiscard]] Address remote_address(LinkId link) const override { return inner_->remote_address(link); }
  [[nodiscard]] Address local_address() const override { return inner_->local_address(); }
  [[nodiscard]] Traffic traffic() const override;

  /// None unless the link is connected.
  [[nodiscard]] std::optional<noise::Handshake> handshake(LinkId link) const;

  /// For a client: the servers' keys that it accepts. With none, any.
  std::vector<PublicKey> pins;

 protected:
  struct Session {
    std::optional<LinkCipher> cipher;
    noise::Handshake handshake;
    std::unique_ptr<noise::KeyPair> ephemeral;  ///< A client's, until the reply.
    bool connected = false;                     ///< The caller has been told.
    bool awaits_confirmation = false;           ///< The next control message is the handshake's last.
  };

  enum class Role : std::uint8_t { client, server };

  SecureLayer(std::unique_ptr<Transport> inner, Role role, Duration handshake_timeout);

  virtual void begin_handshake(LinkId link, Session& session) = 0;
  /// For a control message on a link that has no cipher yet.
  virtual std::optional<TransportEvent> continue_handshake(LinkId link, Session& session, ByteView message) = 0;

  /// Is flushed before `poll` runs dry.
  void send_handshake(LinkId link, ByteView message);
  ByteView seal(Session& session, Channel channel, ByteView message);
  /// Counts a refusal and ends the link. Gives the event, if the caller knows of the link.
  std::optional<TransportEvent> refuse(LinkId link, std::string fault = {});
  [[nodiscard]] Time time() const { return now_; }

 private:
  std::optional<TransportEvent> handle(const TransportEvent& event);
  std::optional<TransportEvent> open(const TransportEvent& event, Session& session);
  std::optional<TransportEvent> expire_handshakes();
  std::optional<TransportEvent> forget(LinkId link);

  std::unique_ptr<Transport> inner_;
  Role role_;
  Duration handshake_timeout_;
  LinkMap<Session> sessions_;
  std::deque<std::pair<Time, LinkId>> deadlines_;
  std::optional<TransportEvent> held_;  ///< A message that follows its link's `connected`.
  Bytes sealed_;
  Bytes opened_;
  std::string fault_;
  Time now_{};
  bool unflushed_ = false;
  std::uint64_t rejected_ = 0;
};

}  // namespace netcore
