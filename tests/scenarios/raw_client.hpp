// Speaks the protocol by hand, to say what a real client never would.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "dots.hpp"
#include "wire/live.hpp"

namespace scenario {

class RawClient {
 public:
  static constexpr detail::Visit visit = 1;
  static constexpr detail::Epoch epoch = 1;

  template <class Game>
  explicit RawClient(netcore::testing::Match<Game>& match)
      : match_{&match},
        newest_player_{[&match] { return match.world().players().back().id; }},
        transport_{match.network().open()} {
    link_ = transport_->connect(match.server().address());
    run(100ms);
  }

  // Takes the room's next seat, with both feeds.
  PlayerId join(GameId game = Dots::id, std::uint8_t protocol = detail::protocol_version) {
    send(detail::msg::Hello{protocol});
    send(detail::msg::Login{.game = std::string{game.name}, .game_version = game.version});
    send(detail::msg::Join{.visit = visit, .feeds = {{Feed::frame, epoch}, {Feed::state, epoch}}});
    run(200ms);
    return newest_player_();
  }

  void send(const detail::ClientMessage& message) { send(Channel::control, detail::encode(message)); }
  void send(Channel channel, ByteView bytes) { transport_->send(link_, channel, bytes); }

  void send_packet(detail::ClientPacket packet) {
    packet.visit = visit;
    packet.sequence = ++sequence_;
    detail::BitWriter out;
    detail::write_client_packet(out, packet, 1);
    send(Channel::live, out.bytes());
  }

  void run(Duration duration) {
    static_cast<void>(match_->run_until([this] { return pump(); }, duration));
  }

  std::optional<detail::msg::Goodbye> goodbye;

 private:
  bool pump() {
    transport_->update(match_->now());
    while (const auto event = transport_->poll()) {
      if (event->kind != TransportEvent::Kind::received || event->channel != Channel::control) continue;
      const detail::ServerMessage message = detail::decode_server_message(event->data);
      if (const auto* said = std::get_if<detail::msg::Goodbye>(&message)) goodbye = *said;
    }
    transport_->flush();
    return false;
  }

  netcore::testing::AnyMatch* match_;
  std::function<PlayerId()> newest_player_;
  std::unique_ptr<Transport> transport_;
  LinkId link_{};
  std::uint32_t sequence_ = 0;
};

}  // namespace scenario
