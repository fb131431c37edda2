#include "app/play/lab_socket.hpp"

namespace walk {

void LabSocket::set_conditions(const netcore::LinkConditions& conditions) {
  const std::scoped_lock lock{mutex_};
  conditions_ = conditions;
  for (auto& [server, simulator] : simulators_) simulator.set_conditions(conditions);
}

void LabSocket::update(netcore::Time now) {
  worker_.check();
  run_simulators();
  udp_->update(now);
}

std::optional<LabSocket::Received> LabSocket::receive() {
  const std::scoped_lock lock{mutex_};
  while (const std::optional<Received> received = udp_->receive()) {
    for (const auto& [server, simulator] : simulators_) {
      if (simulator.address() == received->path.remote) return Received{{server}, received->bytes};
    }
  }
  return std::nullopt;
}

void LabSocket::send(const netcore::Path& path, netcore::ByteView bytes) {
  const std::scoped_lock lock{mutex_};
  udp_->send({simulators_.try_emplace(path.remote, path.remote, conditions_).first->second.address()}, bytes);
}

void LabSocket::flush() {
  udp_->flush();
  run_simulators();
}

void LabSocket::run_simulators() {
  const std::scoped_lock lock{mutex_};
  for (auto& [server, simulator] : simulators_) simulator.update(netcore::now());
}

}  // namespace walk
