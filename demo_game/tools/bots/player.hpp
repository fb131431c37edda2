#pragma once

#include <array>
#include <optional>
#include <string>

#include "netcore/client.hpp"
#include "rules/bot.hpp"
#include "tools/bots/options.hpp"
#include "tools/bots/report.hpp"
#include "tools/bots/seat_file.hpp"

namespace walk::bots {

/// What the players of one run share.
struct Run {
  Run(Options given, netcore::Time started);

  Options options;
  netcore::Time start;
  netcore::Time end;
  std::optional<SeatFile> seats;
  std::optional<Trace> trace;
};

/// One Bot at the keys of one Client, from its first connect to its goodbye.
class Player {
 public:
  /// `number` counts from 0.
  Player(Run& run, int number);

  void update(netcore::Time now);
  /// Says goodbye. Go on calling `update` until `gone`.
  void quit(netcore::Time now);
  [[nodiscard]] bool gone() const { return phase_ == Phase::gone; }

  /// When `update` is due if no datagram comes first.
  [[nodiscard]] netcore::Time wake_time() const { return wake_time_; }
  /// Blocks until then, or until a datagram comes.
  void wait();

  /// Complete once the player has quit.
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }

 private:
  enum class Phase : std::uint8_t { queuing, playing, quitting, gone };

  [[nodiscard]] netcore::ClientOptions client_options() const;
  void play(netcore::Time now);
  void switch_mode_if_due(netcore::Time now);
  void take_notices();
  void note_join();
  void note_confirmed_worlds();
  [[nodiscard]] std::string why_not_playing() const;
  void log(const std::string& text) const;

  Run* run_;
  int number_;
  Bot bot_;
  std::optional<netcore::Client<Walk>> client_;
  Phase phase_ = Phase::queuing;
  netcore::Time start_;
  netcore::Time wake_time_;
  netcore::Time next_switch_;
  netcore::Time goodbye_limit_;

  std::string trace_label_;
  std::array<std::optional<netcore::Tick>, 2> traced_;  // by feed
  std::optional<netcore::Tick> counted_;
  Outcome outcome_;
};

}  // namespace walk::bots
