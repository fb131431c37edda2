#pragma once

#include <memory>
#include <utility>

#include "netcore/transport.hpp"

namespace test_support {

/// Passes every call on. Override the ones that a test wants to watch or spoil.
class ForwardingTransport : public netcore::Transport {
 public:
  using LinkId = netcore::LinkId;

  explicit ForwardingTransport(std::unique_ptr<Transport> inner) : inner_{std::move(inner)} {}

  LinkId connect(netcore::Address address) override { return inner_->connect(address); }
  void close(LinkId link) override { inner_->close(link); }
  void drop(LinkId link) override { inner_->drop(link); }
  void wait(netcore::Duration limit) override { inner_->wait(limit); }
  void update(netcore::Time now) override { inner_->update(now); }
  std::optional<netcore::TransportEvent> poll() override { return inner_->poll(); }
  void send(LinkId link, netcore::Channel channel, netcore::ByteView message) override {
    inner_->send(link, channel, message);
  }
  void flush() override { inner_->flush(); }

  [[nodiscard]] std::size_t backlog(LinkId link) const override { return inner_->backlog(link); }
  [[nodiscard]] bool closing() const override { return inner_->closing(); }
  [[nodiscard]] netcore::Address remote_address(LinkId link) const override { return inner_->remote_address(link); }
  [[nodiscard]] netcore::Address local_address() const override { return inner_->local_address(); }
  [[nodiscard]] netcore::Traffic traffic() const override { return inner_->traffic(); }

 private:
  std::unique_ptr<Transport> inner_;
};

}  // namespace test_support
