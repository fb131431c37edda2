// Plays what a server (`ServerOptions::data_dir`) or a frame client (`ClientOptions::replay_file`) recorded:
//
//   netcore::Replay<Game> replay{"match.replay"};
//   replay.seek(netcore::Tick{1200});
//   while (replay.step()) draw(replay.world());
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "netcore/desync.hpp"
#include "netcore/rules.hpp"

namespace netcore {

/// A larger file is refused.
inline constexpr std::uint64_t max_replay_size = std::uint64_t{1} << 30U;

/// Why a replay cannot be played. `what` names the file and the cause.
class ReplayError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    unreadable,  ///< Missing, forbidden, or too large for the limit or for memory.
    cut_off,     ///< Before its first world. A file that is cut later plays up to there: see `ReplayInfo::cut_at`.
    damaged,     ///< Or no replay at all.
    newer_format,
    other_game,  ///< Or other rules or assets.
  };

  ReplayError(Kind kind, const std::string& what, std::uint64_t offset = 0)
      : std::runtime_error{what}, kind_{kind}, offset_{offset} {}

  [[nodiscard]] Kind kind() const { return kind_; }
  /// For `cut_off` and `damaged`: where the bad record starts.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  Kind kind_;
  std::uint64_t offset_;
};

/// Where a replay jumps from one world to a later one, without the frames between them.
struct ReplayGap {
  Tick from;
  Tick to;
};

struct ReplayInfo {
  std::string game;
  std::uint32_t rules_version = 0;
  std::string room;  ///< "LOBBY/ROOM"
  int tick_rate = 0;
  bool relay = false;    ///< The server of a relay room writes no keyframes, so a seek back plays from the start.
  bool journal = false;  ///< Written by a server, and not by a client.
  Tick first_tick;
  Tick last_tick;
  std::int64_t frames = 0;  ///< Fewer than `last_tick - first_tick` if the recording has gaps.
  std::int64_t keyframes = 0;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> cut_at;  ///< The offset of a last record that is not whole, and was left out.
  /// In a journal, where the server could not write. In a client's recording, where it was not on the frame feed.
  std::vector<ReplayGap> gaps;
};

/// Checks every checksum of a replay of any game. Throws ReplayError.
ReplayInfo read_replay_info(const std::string& path);

/// Where two histories part.
struct Divergence {
  Tick tick;       ///< The first at which they are known to differ.
  Tick fields_at;  ///< The tick of `differences`. A hash names no field, so this can be that of the next keyframe.
  std::vector<Difference> differences;  ///< Empty if no keyframe follows.
};

/// What `verify` or `diff` found.
struct Comparison {
  std::int64_t compared = 0;  ///< How many hashes or worlds. At 0, nothing has been shown to agree.
  std::optional<Divergence> divergence;
};

namespace detail {
class Playback;
}

/// All of a replay that does not depend on its game. A call that meets a record which passes its checksum and still
/// makes no sense throws ReplayError; only `seek` is of use after that.
class AnyReplay {
 public:
  [[nodiscard]] const ReplayInfo& info() const;
  [[nodiscard]] Tick first_tick() const { return info().first_tick; }
  [[nodiscard]] Tick last_tick() const { return info().last_tick; }
  /// It starts at `first_tick`.
  [[nodiscard]] Tick tick() const;

  /// Goes to the next tick that was recorded, across any gap. False at `last_tick`.
  bool step();
  /// Goes to the last recorded tick that is not after `tick`, or else to the first. Costs up to a minute of steps.
  void seek(Tick tick);

  /// Plays the whole file aside, against each hash and keyframe in it. "Ours" is the world as it plays now.
  /// Nothing can be checked across `info().gaps`.
  [[nodiscard]] Comparison verify() const;
  /// Plays both aside, and compares their worlds at each tick that both have. Throws std::invalid_argument if `other`
  /// is of another game.
  [[nodiscard]] Comparison diff(const AnyReplay& other) const;

 protected:
  AnyReplay(std::shared_ptr<const detail::Rules> rules, const std::string& path);
  AnyReplay(std::shared_ptr<const detail::Rules> rules, Bytes content);
  AnyReplay(AnyReplay&& other) noexcept;
  AnyReplay& operator=(AnyReplay&& other) noexcept;
  ~AnyReplay();

  [[nodiscard]] const detail::Simulation& simulation() const;

 private:
  std::unique_ptr<detail::Playback> playback_;
};

template <class Game>
class Replay : public AnyReplay {
 public:
  /// Throws ReplayError. The file stays open, and is read as it plays, up to the length that it has now.
  explicit Replay(const std::string& path, Game game = {}) : AnyReplay{make_rules(std::move(game)), path} {}
  /// The same, from a file's content.
  explicit Replay(Bytes content, Game game = {}) : AnyReplay{make_rules(std::move(game)), std::move(content)} {}

  /// Valid until the next `step` or `seek`.
  [[nodiscard]] const WorldOf<Game>& world() const { return *detail::world_in<GameOf<Game>>(&simulation()); }

  /// All that the last `step` emitted, for any audience. There are none after a `seek`.
  [[nodiscard]] std::vector<EventOf<Game>> events() const {
    std::vector<EventOf<Game>> events;
    for (const auto* emitted : {&simulation().core().events, &simulation().core().messages}) {
      for (const detail::EmittedEvent& event : *emitted) events.push_back(from_bytes<EventOf<Game>>(event.payload));
    }
    return events;
  }
};

}  // namespace netcore
