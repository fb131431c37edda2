#include "transport/discovery_responder.hpp"

#include <utility>

#include "transport/rate_limit.hpp"

namespace netcore {
namespace {

class DiscoveryResponder final : public DatagramSocket {
 public:
  DiscoveryResponder(std::shared_ptr<DatagramSocket> inner, std::uint32_t per_second, std::function<ServerCard()> card)
      : inner_{std::move(inner)}, card_{std::move(card)}, queries_{per_second, true} {}

  void update(Time now) override {
    now_ = now;
    inner_->update(now);
  }

  // A query is passed on too, so that a flood of them counts against the reader's time.
  std::optional<Received> receive() override {
    std::optional<Received> datagram = inner_->receive();
    if (datagram && is_discovery_datagram(datagram->bytes) && queries_.allow(datagram->path.remote, now_)) {
      answer(*datagram);
    }
    return datagram;
  }

  void send(const Path& path, ByteView bytes) override { inner_->send(path, bytes); }
  void flush() override { inner_->flush(); }
  void prepare_wait(WaitSet& set) const override { inner_->prepare_wait(set); }
  [[nodiscard]] Address address() const override { return inner_->address(); }

 private:
  void answer(const Received& query) {
    const ServerCard card = card_();
    const Bytes reply = card.max_players == 0 ? Bytes{} : answer_discovery(query.bytes, card);
    // Not from the address that was asked, which may be a broadcast address.
    if (!reply.empty()) inner_->send({query.path.remote}, reply);
  }

  std::shared_ptr<DatagramSocket> inner_;
  std::function<ServerCard()> card_;
  HostRateLimit queries_;
  Time now_{};
};

}  // namespace

std::shared_ptr<DatagramSocket> answer_queries(std::shared_ptr<DatagramSocket> inner, std::uint32_t per_second,
                                               std::function<ServerCard()> card) {
  return std::make_shared<DiscoveryResponder>(std::move(inner), per_second, std::move(card));
}

}  // namespace netcore
