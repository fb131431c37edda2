// A server's sockets, and whether a client gets through to them.
#pragma once

#include "rig.hpp"
#include "server/listen.hpp"
#include "support/process.hpp"

namespace netcore::test {

inline std::unique_ptr<Transport> listen_with(const ServerOptions& options) {
  return detail::listen(options, nullptr, [](const std::string& /*warning*/) {});
}

/// Steps the ends, a millisecond of their time apart, until `done`.
inline bool step_until(std::initializer_list<End*> ends, const std::function<bool()>& done) {
  static Time time;
  return test_support::eventually([&] {
    for (int round = 0; round < 20; ++round) {
      time += 1ms;
      for (End* end : ends) end->step(time);
    }
    return done();
  });
}

/// Whether a client that dials `address` gets a link, and is sent the largest message on it.
inline bool plays_at(const Address& address, End& server, End client = {open_enet({})}) {
  const std::size_t links = server.links.size();
  client->connect(address);
  if (!step_until({&client, &server}, [&] { return server.links.size() > links; })) return false;
  const std::string message(max_reliable_size, 'x');
  server.send(Channel::history, message);
  return step_until({&client, &server}, [&] { return client.got(Channel::history) == Texts{message}; });
}

}  // namespace netcore::test
