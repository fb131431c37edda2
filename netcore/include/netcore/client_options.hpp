// How a client is set up.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "netcore/room.hpp"
#include "netcore/transport.hpp"

namespace netcore {

/// How the client hides the network. All of it can change during play.
struct Tuning {
  bool predict = true;          ///< Off, the frame feed is plain lockstep.
  bool predict_others = false;  ///< Draw others in the predicted present, not in the confirmed past.
  bool interpolate = true;
  int input_delay = 0;         ///< Ticks that my entities are drawn behind my inputs, up to 30: smaller corrections.
  bool reliable_live = false;  ///< Send live traffic reliably and in order, to see what TCP would do.
};

struct ClientOptions {
  std::string address = "127.0.0.1";  ///< "HOST" or "HOST:PORT". A host name is looked up in the constructor.
  Mode mode = Mode::frame;
  std::optional<JoinOptions> join = JoinOptions{};  ///< None to connect only, and list the rooms first.
  Base base = Base::cheapest;
  std::string password;  ///< The server's.
  Tuning tuning;

  bool encrypt = true;
  std::optional<PublicKey> server_key;  ///< If given, any other server is refused.

  Duration connect_timeout = std::chrono::seconds{8};    ///< Until a server that never answered is given up.
  Duration reconnect_timeout = std::chrono::minutes{2};  ///< The same, after a link was lost.
  /// The most that one `update` replays, so that a window stays alive. The time is real, so a test that must repeat
  /// exactly gives none.
  int catch_up_frames = 4000;
  std::optional<Duration> catch_up_time = std::chrono::milliseconds{8};

  std::string replay_file;  ///< If given, the frame feed is recorded there; later rooms get "-2", "-3"...
  std::string desync_dir;   ///< If given, each desync leaves a report there.
};

}  // namespace netcore
