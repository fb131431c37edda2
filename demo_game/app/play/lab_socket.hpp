#pragma once

#include <mutex>

#include "app/play/worker.hpp"
#include "netcore/link_simulator.hpp"

namespace walk {

/// A simulated socket whose datagrams also move while a picture is drawn, which would else add to every delay.
class LabSocket final : public netcore::DatagramSocket {
 public:
  explicit LabSocket(netcore::Address local) : socket_{netcore::open_udp(local), {}} {}

  void set_conditions(const netcore::LinkConditions& conditions);

  /// Throws if the socket has failed.
  void update(netcore::Time now) override;
  std::optional<Received> receive() override;
  void send(const netcore::Path& path, netcore::ByteView bytes) override;
  void flush() override;
  void prepare_wait(netcore::WaitSet& set) const override;
  [[nodiscard]] netcore::Address address() const override { return socket_.address(); }

 private:
  mutable std::mutex mutex_;
  netcore::SimulatedSocket socket_;
  Worker worker_{[this] {
    sleep_until(netcore::now() + std::chrono::milliseconds{1});
    flush();
  }};
};

}  // namespace walk
