#include "app/play/lab_socket.hpp"

namespace walk {

void LabSocket::set_conditions(const netcore::LinkConditions& conditions) {
  const std::scoped_lock lock{mutex_};
  socket_.set_conditions(conditions);
}

void LabSocket::update(netcore::Time /*now*/) {
  worker_.check();
  flush();
}

std::optional<LabSocket::Received> LabSocket::receive() {
  const std::scoped_lock lock{mutex_};
  return socket_.receive();
}

void LabSocket::send(const netcore::Path& path, netcore::ByteView bytes) {
  const std::scoped_lock lock{mutex_};
  socket_.send(path, bytes);
}

void LabSocket::flush() {
  const std::scoped_lock lock{mutex_};
  socket_.update(netcore::now());
}

void LabSocket::prepare_wait(netcore::WaitSet& set) const {
  const std::scoped_lock lock{mutex_};
  socket_.prepare_wait(set);
}

}  // namespace walk
