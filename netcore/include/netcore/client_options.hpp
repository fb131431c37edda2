// How a client is set up.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "netcore/room.hpp"
#include "netcore/socket.hpp"

namespace netcore {

/// How the client hides the network. All of it can change during play.
struct Tuning {
  bool predict = true;          ///< Off, the frame feed is plain lockstep.
  bool predict_others = false;  ///< Draw others in the predicted present, not in the confirmed past.
  bool interpolate = true;
  int input_delay = 0;         ///< Ticks that my entities are drawn behind my inputs, up to 30: smaller corrections.
  bool reliable_live = false;  ///< Send live traffic reliably and in order, to see what TCP would do.
  bool profile = false;        ///< Fill in the state feed's `FeedStats::profile`. It makes snapshots slower to read.
};

struct ClientOptions {
  /// "HOST", "HOST:PORT" or an invite. A host name is looked up in the constructor.
  std::string address = "127.0.0.1";
  Mode mode = Mode::automatic;
  std::optional<JoinOptions> join = JoinOptions{};  ///< None to connect only, and list the rooms first.
  Base base = Base::cheapest;
  std::string password;  ///< The server's. It is proved, and never sent.
  Tuning tuning;

  bool encrypt = true;
  std::optional<PublicKey> server_key;  ///< As an invite's key: any other server is refused.

  // A pause between two updates counts as a second at most, so loading a level costs no connection.
  Duration connect_timeout = std::chrono::seconds{8};    ///< Until a server that never answered is given up.
  Duration reconnect_timeout = std::chrono::minutes{2};  ///< The same, after a link was lost.
  /// The most that one `update` replays, so that a window stays alive. The time is real, so a test that must repeat
  /// exactly gives none.
  int catch_up_frames = 4000;
  std::optional<Duration> catch_up_time = std::chrono::milliseconds{8};

  std::string replay_file;  ///< If given, the frame feed is recorded there; later rooms get "-2", "-3"...
  std::string desync_dir;   ///< If given, each desync leaves a report there.

  std::string rendezvous;  ///< "HOST[:PORT]" of a rendezvous server. It is only contacted for a code.
  std::string code;        ///< In place of `address`: a host's join code, which also pins its key, or `any_game`.
  bool is_bot = false;     ///< So that lists of games can count people apart.
  std::shared_ptr<DatagramSocket> socket;  ///< To play through. By default UDP, on any free port.
};

}  // namespace netcore
