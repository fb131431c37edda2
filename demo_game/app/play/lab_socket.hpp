#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "app/play/worker.hpp"
#include "netcore/link_simulator.hpp"
#include "netcore/socket.hpp"

namespace walk {

/// Takes a client's datagrams through a link simulator. The client still sees the server's true address: if it dialled
/// the simulator's, it would trust any server as it trusts loopback.
class LabSocket final : public netcore::DatagramSocket {
 public:
  void set_conditions(const netcore::LinkConditions& conditions);

  /// Throws if a simulator has failed.
  void update(netcore::Time now) override;
  std::optional<Received> receive() override;
  void send(const netcore::Path& path, netcore::ByteView bytes) override;
  void flush() override;
  void prepare_wait(netcore::WaitSet& set) const override { udp_->prepare_wait(set); }
  [[nodiscard]] netcore::Address address() const override { return udp_->address(); }

 private:
  void run_simulators();

  std::shared_ptr<netcore::DatagramSocket> udp_ = netcore::open_udp(netcore::resolve("127.0.0.1", 0));
  std::mutex mutex_;
  netcore::LinkConditions conditions_;
  std::map<netcore::Address, netcore::LinkSimulator> simulators_;  // one for each address of the server's name
  // Without a thread, the time to draw a picture would add to every delay.
  Worker worker_{[this] {
    sleep_until(netcore::now() + std::chrono::milliseconds{1});
    run_simulators();
  }};
};

}  // namespace walk
