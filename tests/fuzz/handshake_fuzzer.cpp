// A peer with no keys says what it likes to an encrypting server, then to an encrypting client. Neither may crash,
// hand on a message, or report a link.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "netcore/memory_network.hpp"
#include "security/secure_transport.hpp"
#include "transport/link_rules.hpp"

namespace {

using namespace netcore;
using namespace std::chrono_literals;

constexpr Address server_address{.host = 1, .port = default_port};

class Meeting {
 public:
  Meeting(Transport& guarded, Transport& stranger) : guarded_(guarded), stranger_(stranger) {
    for (int round = 0; round < 3; ++round) step(1ms);
  }

  // Each message is a byte for its channel and the pause after it, a byte for its length, then its bytes.
  void play(ByteView script) {
    while (script.size() >= 2) {
      const auto choice = std::to_integer<std::size_t>(script[0]);
      const std::size_t length = std::min(std::to_integer<std::size_t>(script[1]), script.size() - 2);
      stranger_.send(link_, static_cast<Channel>(choice % channel_count), script.subspan(2, length));
      script = script.subspan(2 + length);
      step(choice < 240 ? 1ms : 6s);
    }
  }

 private:
  void step(Duration pause) {
    now_ += pause;
    stranger_.update(now_);
    while (const auto event = stranger_.poll()) link_ = event->link;
    stranger_.flush();
    guarded_.update(now_);
    while (const auto event = guarded_.poll()) {
      if (event->kind != TransportEvent::Kind::closed) std::abort();
    }
    guarded_.flush();
  }

  Transport& guarded_;
  Transport& stranger_;
  LinkId link_{};
  Time now_{};
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const bool guard_server : {true, false}) {
    MemoryNetwork network;
    std::unique_ptr<Transport> server = network.listen(server_address);
    std::unique_ptr<Transport> client = network.open();
    if (guard_server) {
      server = secure_server(std::move(server), SecretKey{1});
    } else {
      client = secure_client(std::move(client), std::nullopt);
    }
    client->connect(server_address);
    Meeting meeting{guard_server ? *server : *client, guard_server ? *client : *server};
    meeting.play(std::as_bytes(std::span{data, size}));
  }
  return 0;
}
