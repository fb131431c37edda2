#include "tools/bots/player.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "netcore/invite.hpp"
#include "netcore/text.hpp"

namespace walk::bots {
namespace {

using namespace std::chrono_literals;
using netcore::Feed;
using netcore::Mode;
using netcore::Status;
using netcore::Time;
namespace notice = netcore::notice;

constexpr auto join_spacing = 2ms;  // a thousand handshakes at once would overflow the server's socket
constexpr auto goodbye_time = 2s;
constexpr auto shortest_nap = 1ms;
constexpr auto longest_nap = 100ms;
constexpr auto longest_nap_between_ticks = 10ms;  // no tick paces a handshake, a download or a goodbye

// The client would only warn, and only once it has joined.
void check_replay_file(const std::string& path) {
  if (!std::ofstream{path, std::ios::app}) {
    throw std::invalid_argument{"replay " + path + ": " + std::generic_category().message(errno)};
  }
}

}  // namespace

Run::Run(Options given, Time started)
    : options{std::move(given)}, start{started}, end{options.play_for ? start + *options.play_for : Time::max()} {
  if (!options.seat_file.empty()) seats.emplace(options.seat_file);
  if (!options.replay_file.empty()) check_replay_file(options.replay_file);
  if (!options.trace_file.empty()) trace.emplace(options.trace_file);
}

Player::Player(Run& run, int number)
    : run_{&run},
      number_{number},
      bot_{netcore::Dice{run.options.seed}.keyed(static_cast<std::uint64_t>(number)).next()},
      start_{run.start + number * join_spacing},
      wake_time_{std::min(start_, run.start + longest_nap)},
      next_switch_{run.options.switch_every ? start_ + *run.options.switch_every : Time::max()} {}

void Player::update(Time now) {
  if (phase_ == Phase::queuing && now >= start_) {
    client_.emplace(client_options());
    phase_ = Phase::playing;
  }
  if (phase_ == Phase::playing) play(now);
  if (phase_ == Phase::quitting) {
    client_->update(now);
    if (!client_->closing() || now >= goodbye_limit_) phase_ = Phase::gone;
  }

  Time due = now + longest_nap_between_ticks;
  if (phase_ == Phase::queuing) due = start_;
  if (phase_ == Phase::playing && client_->status() == Status::playing) due = client_->next_update();
  wake_time_ = std::clamp(due, now + shortest_nap, now + longest_nap);
}

void Player::wait() {
  if (client_) {
    client_->wait(std::max(wake_time_ - netcore::now(), netcore::Duration{}));
  } else {
    std::this_thread::sleep_until(wake_time_);
  }
}

void Player::quit(Time now) {
  if (phase_ == Phase::quitting || gone()) return;
  outcome_.failure = why_not_playing();
  if (!client_) {
    phase_ = Phase::gone;
    return;
  }
  if (!outcome_.failure.empty()) log(outcome_.failure);
  outcome_.stats = client_->stats();
  if (!run_->seats) client_->leave();
  client_->disconnect();
  goodbye_limit_ = now + goodbye_time;
  phase_ = Phase::quitting;
}

netcore::ClientOptions Player::client_options() const {
  const Options& options = run_->options;
  netcore::ClientOptions client = options.client;
  netcore::JoinOptions& join = client.join.value();
  join.names.assign(options.spectate ? 0 : 1, options.name);
  join.settings = netcore::to_bytes(Walk::Settings{});
  if (options.per_room) join.room += '-' + std::to_string(number_ / *options.per_room);
  if (const auto token = run_->seats ? run_->seats->token(number_) : std::nullopt) join.tokens = {*token};
  if (options.load) client.tuning = {.predict = false, .interpolate = false};
  if (number_ == 0) client.replay_file = options.replay_file;
  return client;
}

void Player::play(Time now) {
  switch_mode_if_due(now);
  if (!run_->options.spectate) client_->set_input(bot_.input_at(now - start_));
  client_->update(now);
  take_notices();
  note_confirmed_worlds();

  const bool out = client_->status() == Status::in_lobby && client_->why_out();
  if (out || client_->status() == Status::ended) quit(now);
}

void Player::switch_mode_if_due(Time now) {
  if (now < next_switch_) return;
  client_->set_mode(client_->mode() == Mode::frame ? Mode::state : Mode::frame);
  const netcore::Duration period = *run_->options.switch_every;
  next_switch_ += period * ((now - next_switch_) / period + 1);
}

void Player::take_notices() {
  while (const auto next = client_->poll()) {
    if (const auto* joined = std::get_if<notice::Joined>(&*next)) {
      if (!joined->same_seats) counted_.reset();  // it may be another room, with other ticks
      note_join();
    } else if (const auto* changed = std::get_if<notice::ModeChanged>(&*next)) {
      log("now in mode " + std::string{name_of(changed->mode)} + ": " + changed->why);
    } else if (const auto* desync = std::get_if<notice::Desync>(&*next)) {
      log("repaired a desync at tick " + std::to_string(desync->tick.value));
    } else if (const auto* warning = std::get_if<notice::Warning>(&*next)) {
      log(warning->text);
    }
  }
  while (client_->poll_event()) continue;  // nothing here to show them on
}

void Player::note_join() {
  outcome_.joined = true;
  const std::vector<std::string> tokens = client_->tokens();
  if (run_->seats && !tokens.empty()) run_->seats->keep(number_, tokens.front());
  if (run_->seats && !run_->options.load) run_->seats->save();

  // The trace names the lobby only if the user did.
  std::string room = client_->room().name;
  if (run_->options.client.join->room.find('/') == std::string::npos) room.erase(0, room.find('/') + 1);
  trace_label_ = Trace::label(room, client_->players().empty() ? PlayerId{} : client_->player());
}

void Player::note_confirmed_worlds() {
  for (const Feed feed : {Feed::frame, Feed::state}) {
    const World* world = client_->confirmed(feed);
    std::optional<netcore::Tick>& traced = traced_[static_cast<std::size_t>(feed)];
    if (!world || traced == world->tick()) continue;
    // A base may be from just before the frame that seats the bot.
    if (!client_->players().empty() && !world->player(client_->player())) continue;
    traced = world->tick();
    if (run_->trace) run_->trace->write(trace_label_, *client_, feed);

    // A tick counts once, in whichever feed it comes first, and what came before the join does not.
    if (client_->stats().of(feed).phase != netcore::FeedPhase::live || traced <= counted_) continue;
    outcome_.ticks_confirmed += static_cast<std::uint64_t>(counted_ ? *traced - *counted_ : 1);
    counted_ = traced;
  }
}

std::string Player::why_not_playing() const {
  const netcore::ClientOptions& options = run_->options.client;
  const std::string server =
      options.code.empty() ? netcore::parse_invite(options.address).address : "the host of " + options.code;
  if (!client_) return "the run ended before its turn to join";
  if (client_->status() == Status::playing || client_->status() == Status::loading) return {};
  if (client_->why_out()) return client_->why_out()->text;
  return outcome_.joined ? "the link to " + server + " was lost" : "no answer from " + server + " before the run ended";
}

void Player::log(const std::string& text) const {
  std::fprintf(stderr, "bot %d: %s\n", number_, netcore::printable(text).c_str());
}

}  // namespace walk::bots
