#include "fuzz/scenes.hpp"

#include <optional>
#include <tuple>

#include "netcore/memory_network.hpp"
#include "netcore/netcore.hpp"
#include "rules/bot.hpp"

namespace fuzz {
namespace {

using netcore::Mode;
using netcore::Time;
using test_support::beat;
using test_support::recording;
using walk::Walk;
using TransportPtr = std::unique_ptr<netcore::Transport>;

struct Scene {
  Mode mode = Mode::frame;
  const char* room = "main";
  int seats = 1;
};

constexpr std::array<Scene, 5> scenes{{{.mode = Mode::frame},
                                       {.mode = Mode::state, .seats = 2},
                                       {.mode = Mode::both},
                                       {.mode = Mode::state, .seats = 0},
                                       {.room = "relay/main"}}};

// A seed starts at one of these beats, and lasts until the next.
constexpr std::array<int, 5> cuts{0, 16, 32, 56, 80};
constexpr std::size_t starts = cuts.size() - 1;
// More would only make runs slower.
constexpr int max_fuzzed_beats = 64;

constexpr Time dawn{std::chrono::hours{1}};
constexpr netcore::Address server_address{0x0A000001, netcore::default_port};

Walk::Settings small_field() { return {.map = walk::Map{12, 12}, .sight = 4, .round_seconds = 1}; }

class Host {
 public:
  explicit Host(TransportPtr transport)
      : server_{{.encrypt = false, .key = netcore::SecretKey{1}, .seed = 1}, std::move(transport)} {
    server_.host(Walk{}, small_field(), {.rooms = {.modes = Mode::both}});
    server_.host_relay({.name = "relay"});
  }

  void update(Time now) {
    server_.update(now);
    while (server_.poll()) {
    }
  }

 private:
  netcore::Server server_;
};

/// Does most of what a player can do, at the same beats whether it is being recorded or fuzzed.
class Guest {
 public:
  Guest(const Scene& scene, TransportPtr transport) : client_{options_for(scene), Walk{}, std::move(transport)} {}

  void update(Time now) {
    if (client_.status() == netcore::Status::playing) act();
    if (!client_.players().empty()) client_.set_input(bot_.input_at(now - dawn));
    client_.update(now);
    while (client_.poll() || client_.poll_event()) {
    }
    std::ignore = client_.view();
    ++beat_;
  }

 private:
  static netcore::ClientOptions options_for(const Scene& scene) {
    const netcore::JoinOptions join{.room = scene.room,
                                    .names = std::vector<std::string>(static_cast<std::size_t>(scene.seats), "name"),
                                    .settings = netcore::to_bytes(small_field())};
    return {.address = to_string(server_address), .mode = scene.mode, .join = join, .encrypt = false};
  }

  void act() {
    switch (beat_) {
      case 17: return client_.list_lobbies();
      case 19: return chat();
      case 21: return client_.follow(netcore::PlayerId{1});
      case 24: return client_.set_mode(Mode::both);
      case 33: return client_.corrupt_world();
      case 57: return client_.rejoin(netcore::Base::history);
      case 68: return client_.switch_everyone(Mode::state);
      case 72: return client_.kick(netcore::PlayerId{2});
      case 75: return client_.leave();
      default: return;
    }
  }

  void chat() {
    try {
      if (!client_.players().empty()) client_.send({"hello"});
    } catch (const std::length_error&) {
      // A server may state any limit for commands.
    }
  }

  netcore::Client<Walk> client_;
  walk::Bot bot_{1};
  int beat_ = 0;
};

struct Recording {
  Bytes script;
  std::vector<std::size_t> size_at_beat;

  [[nodiscard]] ByteView between(int first_beat, int last_beat) const {
    const std::size_t start = size_at_beat.at(static_cast<std::size_t>(first_beat));
    return ByteView{script}.subspan(start, size_at_beat.at(static_cast<std::size_t>(last_beat)) - start);
  }
};

using Recordings = std::array<Recording, 2>;  // By End.

Recordings record(const Scene& scene) {
  Recordings heard;
  netcore::MemoryNetwork network;
  Host host{recording(network.listen(server_address), heard[0].script)};
  Guest subject{scene, recording(network.open(), heard[1].script)};
  Guest other{{.room = scene.room}, network.open()};

  for (int beats = 0; beats <= cuts.back(); ++beats) {
    for (Recording& end : heard) end.size_at_beat.push_back(end.script.size());
    const Time now = dawn + (beats + 1) * beat;
    host.update(now);
    // A spectator cannot open a room, so it comes second; a player comes first, to be the room's creator.
    if (scene.seats > 0 || beats > 2) subject.update(now);
    if (scene.seats == 0 || beats > 2) other.update(now);
  }
  return heard;
}

const Recording& recording_of(std::size_t scene, End end) {
  static std::array<std::optional<Recordings>, scenes.size()> cache;
  if (!cache[scene]) cache[scene] = record(scenes[scene]);
  return (*cache[scene])[static_cast<std::size_t>(end)];
}

template <class Actor>
void perform(Actor actor, ScriptedTransport& transport, ByteView recorded, ByteView fuzzed) {
  Time now = dawn;
  while (!recorded.empty()) actor.update(now += transport.queue_beat(recorded));
  for (int beats = 0; beats < max_fuzzed_beats && !fuzzed.empty(); ++beats) {
    actor.update(now += transport.queue_beat(fuzzed));
  }
  // What the last message set up is only acted on by later ticks.
  for (int beats = 0; beats < 4; ++beats) actor.update(now += beat);
}

}  // namespace

void play(End end, ByteView input) {
  if (input.empty()) return;
  const auto choice = std::to_integer<std::size_t>(input[0]);
  const std::size_t scene = choice / starts % scenes.size();
  const ByteView recorded = recording_of(scene, end).between(0, cuts[choice % starts]);

  auto owned = std::make_unique<ScriptedTransport>(end);
  ScriptedTransport& transport = *owned;
  if (end == End::server) {
    perform(Host{std::move(owned)}, transport, recorded, input.subspan(1));
  } else {
    perform(Guest{scenes[scene], std::move(owned)}, transport, recorded, input.subspan(1));
  }
}

std::vector<Bytes> seeds_for(End end) {
  std::vector<Bytes> seeds;
  for (std::size_t choice = 0; choice < scenes.size() * starts; ++choice) {
    const std::size_t start = choice % starts;
    const ByteView script = recording_of(choice / starts, end).between(cuts[start], cuts[start + 1]);
    Bytes& seed = seeds.emplace_back(script.begin(), script.end());
    seed.insert(seed.begin(), static_cast<std::byte>(choice));
  }
  return seeds;
}

}  // namespace fuzz
