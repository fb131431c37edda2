#include "client_link.hpp"

#include <utility>

#include "transport/fault_model.hpp"

namespace netcore::detail {
namespace {

// A client's clock may drift, but its packets travel in the network's time.
class InterceptedTransport final : public Transport {
 public:
  InterceptedTransport(std::unique_ptr<Transport> inner, const Time& network_time, const Interceptor& interceptor)
      : inner_{std::move(inner)}, network_time_{&network_time}, interceptor_{&interceptor} {}

  void update(Time /*now*/) override { inner_->update(*network_time_); }

  std::optional<TransportEvent> poll() override {
    std::optional<TransportEvent> event = inner_->poll();
    if (*interceptor_ && event && event->kind == TransportEvent::Kind::received) {
      message_.assign(event->data.begin(), event->data.end());
      (*interceptor_)(event->channel, message_);
      event->data = message_;
    }
    return event;
  }

  LinkId connect(Address address) override { return inner_->connect(address); }
  void close(LinkId link) override { inner_->close(link); }
  void drop(LinkId link) override { inner_->drop(link); }
  void wait(Duration limit) override { inner_->wait(limit); }
  void send(LinkId link, Channel channel, ByteView message) override { inner_->send(link, channel, message); }
  void flush() override { inner_->flush(); }
  [[nodiscard]] std::size_t backlog(LinkId link) const override { return inner_->backlog(link); }
  [[nodiscard]] bool closing() const override { return inner_->closing(); }
  [[nodiscard]] Address remote_address(LinkId link) const override { return inner_->remote_address(link); }
  [[nodiscard]] Address local_address() const override { return inner_->local_address(); }
  [[nodiscard]] Traffic traffic() const override { return inner_->traffic(); }

 private:
  std::unique_ptr<Transport> inner_;
  const Time* network_time_;
  const Interceptor* interceptor_;
  Bytes message_;
};

}  // namespace

ClientLink::ClientLink(MemoryNetwork* network, Address server, std::uint64_t seed)
    : network_{network}, server_{server} {
  if (!network_) relay_.emplace(server, conditions_, seed);
}

std::unique_ptr<Transport> ClientLink::open_transport(const Time& network_time, const Interceptor& interceptor) {
  std::unique_ptr<Transport> endpoint = network_ ? network_->open() : nullptr;
  if (endpoint) client_address_ = endpoint->local_address();
  apply();
  return endpoint ? std::make_unique<InterceptedTransport>(std::move(endpoint), network_time, interceptor) : nullptr;
}

void ClientLink::set_conditions(const LinkConditions& conditions) {
  conditions_ = checked(conditions);
  apply();
}

void ClientLink::cut_until(Time time) {
  cut_until_ = time;
  apply();
}

void ClientLink::update(Time now) {
  if (cut_until_ && now >= *cut_until_) {
    cut_until_.reset();
    apply();
  }
  if (relay_) relay_->update(now);
}

void ClientLink::apply() {
  LinkConditions conditions = conditions_;
  conditions.cut = conditions.cut || cut_until_.has_value();
  if (relay_) {
    relay_->set_conditions(conditions);
  } else if (client_address_ != Address{}) {
    network_->set_conditions(client_address_, conditions);
  }
}

}  // namespace netcore::detail
