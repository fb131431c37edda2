// What a client measures, for overlays, bots and tests.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "netcore/transport.hpp"
#include "netcore/types.hpp"

namespace netcore {

enum class FeedPhase : std::uint8_t {
  off,
  starting,     ///< Waiting for its base.
  catching_up,  ///< Downloading and replaying frames.
  live,
};

/// What the state feed has sent of one kind of entity.
struct KindCost {
  std::uint64_t updates = 0;
  std::map<std::string, std::uint64_t> field_bits;  ///< By the names that `field` gives: "position.x".
  std::size_t stale = 0;                            ///< Of `FeedStats::stale`.
};

/// By kind: the type in an entity's first variant, the value of its field "kind", or else "entity"; "shared"; "seat".
using BandwidthProfile = std::map<std::string, KindCost>;

struct FeedStats {
  FeedPhase phase = FeedPhase::off;
  float progress = 0;  ///< Toward `live`, from 0 to 1.
  Tick confirmed;
  Tick predicted;
  std::uint64_t ticks_confirmed = 0;
  std::uint64_t bytes_received = 0;  ///< This feed's own bytes; the rest of `Traffic` is headers and timing.

  std::size_t stale = 0;     ///< Entities that the latest snapshot left waiting, or lost.
  BandwidthProfile profile;  ///< Totals for the time that `Tuning::profile` was on.

  std::uint64_t start_bytes = 0;  ///< What the latest start took to go live...
  Duration start_time{};          ///< ...and how long.

  int rollback_depth = 0;         ///< Ticks replayed when the confirmed world last moved.
  std::uint64_t corrections = 0;  ///< Confirmed ticks on which one of my entities was not where it was predicted.
  double correction_size = 0;     ///< How far off the latest confirmed tick was, in the units of `Presence`.
};

/// One of the server's ticks, as its packet arrived.
struct PacketNote {
  Tick tick;
  bool lost = true;
  int frames = 0;           ///< Frames in the packet...
  int repeated_frames = 0;  ///< ...and how many of them the client had already.
  Tick frame_cursor;        ///< The newest frame that the server knew to be acknowledged.
  Tick baseline;            ///< The acknowledged snapshot that the packet's own was a delta against.
};

struct ClientStats {
  Tick server_tick;  ///< The newest that the server was heard to be at.
  Tick input_tick;   ///< The newest that an input was sent for.

  Duration round_trip{};
  Duration jitter{};
  Duration input_slack{};  ///< How long before its tick the latest input reached the server.
  Duration view_delay{};   ///< How far behind the arriving ticks others are drawn.
  double loss_up = 0;      ///< From 0 to 1.
  double loss_down = 0;
  Traffic traffic;
  bool tunnelled = false;    ///< The path goes through the rendezvous server, as no direct one was found.
  std::uint64_t budget = 0;  ///< Bytes a second that the server would send at most, rounded down by up to 6%.

  std::uint64_t inputs_expected = 0;  ///< Ticks for which the server expected an input of mine...
  std::uint64_t inputs_late = 0;      ///< ...and had none.
  std::uint64_t inputs_refused = 0;   ///< Those that failed the game's `valid`.
  std::uint64_t desyncs = 0;
  std::uint64_t reconnects = 0;
  std::uint64_t malformed = 0;  ///< Messages dropped because they could not be read.
  std::size_t buffered = 0;     ///< Inputs, commands, frames, worlds and events held at this moment.

  FeedStats frame;
  FeedStats state;
  std::deque<PacketNote> packets;  ///< The last 128 ticks, oldest first.

  [[nodiscard]] const FeedStats& of(Feed feed) const { return feed == Feed::frame ? frame : state; }
};

}  // namespace netcore
