#include "fault_injector.hpp"

#include <algorithm>
#include <sstream>

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

Duration period_of(const RoomOptions& room) { return Duration{1s} / room.tick_rate; }
std::string in_words(Duration duration) { return std::to_string(duration / 1ms) + " ms"; }

std::string in_words(const LinkFaults& faults) {
  std::ostringstream out;
  out << in_words(faults.delay) << " +-" << in_words(faults.jitter) << ", loss " << faults.loss << ", bursts "
      << faults.burst_loss << ", doubles " << faults.duplication << ", reordering " << faults.reordering << ", cap "
      << faults.bytes_per_second;
  return out.str();
}

std::string in_words(const LinkConditions& link) { return "up " + in_words(link.up) + "; down " + in_words(link.down); }

std::string in_words(const Tuning& tuning) {
  return std::string{tuning.predict ? "predict, " : ""} + (tuning.predict_others ? "predict_others, " : "") +
         (tuning.interpolate ? "interpolate, " : "") + (tuning.reliable_live ? "reliable_live, " : "") +
         "input_delay " + std::to_string(tuning.input_delay);
}

std::string in_words(Base base) {
  return base == Base::history ? "history" : base == Base::keyframe ? "a keyframe" : "the cheapest base";
}

bool is_in_room(const AnyClient& client) {
  return client.status() == Status::loading || client.status() == Status::playing;
}

}  // namespace

testing::MatchOptions FaultInjector::plan(const testing::SoakMatch& wishes, Dice dice) {
  if (wishes.clients < 1 || wishes.tick_rates.empty())
    throw std::invalid_argument{"a soak needs clients and tick rates"};
  testing::MatchOptions plan{.players = 0, .lobby = wishes.lobby, .relay = wishes.relay, .on_start = wishes.on_start};
  plan.seed = dice.next();
  plan.server.data_dir = wishes.data_dir;
  plan.encrypt = dice.one_in(16);
  if (!wishes.relay && dice.one_in(4)) plan.server.limits.log_memory = 1;
  if (dice.one_in(8)) plan.server.limits.bytes_per_second = dice.between(16'000, 64'000);
  if (dice.one_in(8)) plan.server.limits.send_rate = dice.between(10, 30);

  RoomOptions& room = plan.lobby.rooms;
  room.tick_rate = wishes.tick_rates[dice.next() % wishes.tick_rates.size()];
  room.room_expiry.reset();
  room.seat_expiry = dice.one_in(3) ? Duration{4s} : wishes.length + 1h;
  if (room.modes == Mode::automatic) room.modes = Mode::both;
  if (wishes.relay) room.modes = Mode::frame;
  plan.picture = period_of(room);
  plan.server_pace = period_of(room) / 3;
  return plan;
}

FaultInjector::FaultInjector(testing::AnyMatch& match, const testing::MatchOptions& plan,
                             const testing::SoakMatch& wishes, Dice dice)
    : match_{&match},
      dice_{dice},
      room_{plan.lobby.rooms},
      corrupts_{wishes.corrupt && !wishes.relay},
      crashes_server_{!wishes.data_dir.empty()},
      most_clients_{static_cast<std::size_t>(dice_.between(std::min(2, wishes.clients), wishes.clients))} {
  tell(std::to_string(room_.tick_rate) + " Hz, seats expire after " + in_words(room_.seat_expiry) + ", log memory " +
       std::to_string(plan.server.limits.log_memory) + ", at most " +
       std::to_string(plan.server.limits.bytes_per_second) + " bytes and " +
       std::to_string(plan.server.limits.send_rate) + " sends a second" + (plan.encrypt ? ", encrypted" : ""));
  while (match_->size() < (most_clients_ + 1) / 2) add_client();
}

Duration FaultInjector::strike() {
  const std::size_t index = dice_.next() % most_clients_;
  const int roll = dice_.between(0, 99);
  if (index >= match_->size()) {
    if (roll < 30) add_client();
  } else if (!match_->is_running(index)) {
    restart(index);
  } else if (roll < 36) {
    trouble_link(index);
  } else if (roll < 52) {
    trouble_machine(index);
  } else if (roll < 86) {
    trouble_play(index);
  } else if (roll < 96) {
    trouble_seat(index);
  } else {
    trouble_server();
  }
  // Faults in quick succession meet each other's recovery halfway.
  return dice_.one_in(3) ? up_to(150ms) : up_to(Duration{8s} / static_cast<int>(most_clients_));
}

void FaultInjector::heal() {
  tell("the network heals");
  match_->freeze_server({});
  for (std::size_t index = 0; index < match_->size(); ++index) {
    match_->set_link(index, LinkConditions::even(20ms + up_to(100ms)));
    match_->cut_link(index, {});
    match_->freeze(index, {});
    if (!match_->is_running(index)) restart(index);
    if (match_->any_client(index).why_out()) join_again(index);
  }
}

void FaultInjector::add_client() {
  ClientOptions options = match_->client_options();
  options.mode = any_mode();
  options.base = any_base();
  options.connect_timeout = options.reconnect_timeout = 24h;
  if (room_.spectators > 0 && dice_.one_in(6)) {
    options.join->names.clear();
  } else if (dice_.one_in(8)) {
    options.join->names.push_back(options.join->names.front() + "'s guest");
  }
  marks_.emplace_back();
  joins_.push_back(*options.join);

  const LinkConditions link = any_link();
  const std::size_t index = match_->add_client(options, link);
  match_->set_picture(index, period_of(room_) - up_to(period_of(room_) / 4));
  tell(index, "joins with " + std::to_string(options.join->names.size()) + " seats, in " +
                  std::string{name_of(options.mode)} + " mode, from " + in_words(options.base) + ": " + in_words(link));
}

void FaultInjector::trouble_link(std::size_t index) {
  if (dice_.one_in(3)) {
    const Duration outage = any_outage();
    match_->cut_link(index, outage);
    return tell(index, "is cut off for " + in_words(outage));
  }
  const LinkConditions link = any_link();
  match_->set_link(index, link);
  tell(index, "has a new link: " + in_words(link));
}

void FaultInjector::trouble_machine(std::size_t index) {
  const int roll = dice_.between(0, 9);
  if (roll < 4) {
    const Duration outage = any_outage();
    match_->freeze(index, outage);
    tell(index, "freezes for " + in_words(outage));
  } else if (roll < 6) {
    const int permille = dice_.between(-20, 20);
    match_->set_drift(index, permille / 1000.0);
    tell(index, "has a clock that gains " + std::to_string(permille) + " ms a second");
  } else if (roll < 8) {
    restart(index);
  } else {
    match_->crash(index);
    tell(index, "crashes");
  }
}

void FaultInjector::trouble_play(std::size_t index) {
  AnyClient& client = match_->any_client(index);
  const int roll = dice_.between(0, 9);
  if (roll < 5) {
    const Mode mode = any_mode();
    client.set_mode(mode);
    tell(index, "switches to " + std::string{name_of(mode)});
  } else if (roll < 7) {
    client.set_tuning(any_tuning());
    tell(index, "is tuned: " + in_words(client.tuning()));
  } else if (client.players().empty() && roll < 9) {
    const PlayerId player{static_cast<std::uint32_t>(dice_.between(0, 12))};
    client.follow(player);
    tell(index, "follows player " + std::to_string(player.value));
  } else if (corrupts_ && client.stats().frame.phase == FeedPhase::live) {
    match_->corrupt(index);
    marks_[index].corrupted = true;
    tell(index, "has its world corrupted");
  }
}

void FaultInjector::trouble_seat(std::size_t index) {
  AnyClient& client = match_->any_client(index);
  if (client.why_out()) return join_again(index);
  if (!is_in_room(client)) return;

  const int roll = dice_.between(0, 9);
  if (roll < 4) {
    const Base base = any_base();
    client.rejoin(base);
    tell(index, "rejoins from " + in_words(base));
  } else if (roll < 7) {
    client.leave();
    marks_[index].left = true;
    tell(index, "leaves");
  } else if (roll < 8) {
    join_again(index);
  } else if (auto room = match_->server().any_room(client.room().name); room && !client.players().empty()) {
    room->kick(client.player(), "the dice said so");
    marks_[index].kicked = marks_[index].left = true;
    tell(index, "is kicked");
  }
}

void FaultInjector::trouble_server() {
  if (crashes_server_ && dice_.one_in(2)) {
    const Duration outage = up_to(3s);
    match_->restart_server();
    match_->freeze_server(outage);
    ++server_life_;
    tell("the server crashes, and is back after " + in_words(outage));
  } else if (dice_.one_in(2)) {
    const Duration outage = up_to(dice_.one_in(4) ? 4s : 400ms);
    match_->freeze_server(outage);
    tell("the server freezes for " + in_words(outage));
  } else if (auto room = match_->server().any_room(joins_.front().room)) {
    const Mode mode = any_mode();
    room->switch_everyone(mode);
    tell("the server switches everyone to " + std::string{name_of(mode)});
  }
}

void FaultInjector::restart(std::size_t index) {
  match_->crash(index);
  const Base base = any_base();
  match_->restart(index, base);
  ++marks_[index].life;
  tell(index, "restarts from " + in_words(base));
}

void FaultInjector::join_again(std::size_t index) {
  match_->any_client(index).join(joins_[index]);
  marks_[index].left = true;
  tell(index, "joins anew");
}

Mode FaultInjector::any_mode() {
  if (room_.modes != Mode::both) return room_.modes;
  return dice_.one_in(5) ? Mode::both : dice_.one_in(2) ? Mode::frame : Mode::state;
}

Base FaultInjector::any_base() {
  return dice_.one_in(2) ? Base::cheapest : dice_.one_in(2) ? Base::history : Base::keyframe;
}

Tuning FaultInjector::any_tuning() {
  return {.predict = !dice_.one_in(4),
          .predict_others = dice_.one_in(4),
          .interpolate = !dice_.one_in(4),
          .input_delay = dice_.one_in(2) ? 0 : dice_.between(1, 4),
          .reliable_live = dice_.one_in(4)};
}

LinkConditions FaultInjector::any_link() {
  const LinkFaults up = any_faults();
  return {.up = up, .down = dice_.one_in(2) ? up : any_faults()};
}

LinkFaults FaultInjector::any_faults() {
  const auto chance = [this](int odds, int most_percent) {
    return dice_.one_in(odds) ? dice_.between(1, most_percent) / 100.0 : 0;
  };
  const bool awful = dice_.one_in(8);
  return {.delay = up_to(awful ? 500ms : 80ms),
          .jitter = dice_.one_in(2) ? up_to(awful ? 200ms : 30ms) : Duration{},
          .loss = chance(2, awful ? 70 : 20),
          .burst_loss = chance(4, 5),
          .burst_length = dice_.between(2, 12),
          .duplication = chance(3, 30),
          .reordering = chance(3, 30),
          .bytes_per_second = dice_.one_in(5) ? static_cast<std::uint32_t>(dice_.between(1000, 32000)) : 0};
}

Duration FaultInjector::up_to(Duration most) { return most * dice_.between(0, 1000) / 1000; }

Duration FaultInjector::any_outage() { return up_to(dice_.one_in(8) ? 20s : dice_.one_in(3) ? 6s : 1200ms); }

void FaultInjector::tell(const std::string& what) { story_.push_back(in_words(match_->elapsed()) + ": " + what); }

void FaultInjector::tell(std::size_t index, const std::string& what) {
  tell("client " + std::to_string(index) + ' ' + what);
}

}  // namespace netcore::detail
