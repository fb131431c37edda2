#include "rig.hpp"

#include <stdexcept>
#include <thread>

#include "platform/wait.hpp"
#include "security/secure_transport.hpp"

namespace netcore::test {

std::string text_of(ByteView bytes) { return {raw(bytes), raw(bytes) + bytes.size()}; }

Texts numbered(int count, std::size_t size) {
  Texts texts;
  for (int number = 0; number < count; ++number) {
    std::string& text = texts.emplace_back(std::to_string(number));
    text.resize(std::max(size, text.size()), '.');
  }
  return texts;
}

void PlainSocket::send(Address to, ByteView bytes) {
  socket_.send({to}, bytes);
  socket_.flush();
}

std::optional<PlainSocket::Arrival> PlainSocket::receive(Duration limit) {
  WaitSet set{.limit = limit};
  socket_.prepare_wait(set);
  platform::wait_for(set);
  socket_.update(now());
  const std::optional<DatagramSocket::Received> datagram = socket_.receive();
  if (!datagram) return std::nullopt;
  return Arrival{datagram->path.remote, Bytes(datagram->bytes.begin(), datagram->bytes.end())};
}

void End::step(Time now) {
  if (!transport || frozen) return;
  transport->update(now);
  while (const std::optional<TransportEvent> event = transport->poll()) {
    switch (event->kind) {
      case TransportEvent::Kind::connected: links.push_back(event->link); break;
      case TransportEvent::Kind::received: inbox.at(index_of(event->channel)).push_back(text_of(event->data)); break;
      case TransportEvent::Kind::closed: closings.emplace_back(event->fault); break;
    }
  }
  transport->flush();
}

Rig::Rig(Medium medium, LinkConditions conditions, EnetOptions options, std::uint64_t seed) : network(seed) {
  if (medium == Medium::memory) {
    server.transport = network.listen(memory_server);
    client.transport = network.open(conditions);
    return;
  }
  options.is_server = true;
  options.sockets = {open_udp(any_loopback_port)};
  server.transport = open_enet(std::move(options));
  client.transport = open_enet({});
  simulator_.emplace(server->local_address(), conditions, seed);
}

void Rig::encrypt(const SecretKey& key, std::optional<PublicKey> pin) {
  server.transport = secure_server(std::move(server.transport), key);
  client.transport = secure_client(std::move(client.transport), pin);
}

void Rig::connect() {
  const std::size_t at_server = server.links.size();
  const std::size_t at_client = client.links.size();
  client->connect(target());
  run_until([&] { return server.links.size() > at_server && client.links.size() > at_client; });
}

void Rig::set(const LinkConditions& conditions) {
  if (simulator_) {
    simulator_->set_conditions(conditions);
  } else {
    network.set_conditions(client->local_address(), conditions);
  }
}

void Rig::step() {
  if (simulator_) {
    std::this_thread::sleep_for(500us);
  } else {
    skip(1ms);
  }
  if (each_step) each_step();
  for (End* end : {&client, &server}) {
    end->step(time());
    if (simulator_) simulator_->update(now());
  }
}

void Rig::run(Duration duration) {
  const Time end = time() + duration;
  do {
    step();
  } while (time() < end);
}

void Rig::run_until(const std::function<bool()>& condition) {
  for (const Time end = time() + 50s; !condition(); step()) {
    if (time() > end) throw std::runtime_error("the condition did not come true");
  }
}

}  // namespace netcore::test
