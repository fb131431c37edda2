#include "netcore/testing/soak.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <ostream>

#include "event_book.hpp"
#include "fault_injector.hpp"
#include "inspector.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration healing_limit = 10s;
constexpr Duration calm_time = 1500ms;
// An outage may fill a buffer for some seconds. Nothing may grow with the length of the match.
constexpr std::size_t buffered_seconds = 12;
constexpr std::size_t buffered_anyway = 300;

struct Broken {
  std::string invariant;
};

void require(bool holds, std::size_t index, const char* what) {
  if (!holds) throw Broken{"client " + std::to_string(index) + ": " + what};
}

void require_no(const std::string& fault, std::size_t index) { require(fault.empty(), index, fault.c_str()); }

void require(const testing::Verdict& verdict) {
  if (!verdict) throw Broken{verdict.fault};
}

// What is known of one client since it was last started.
struct Life {
  int number = 0;
  std::vector<PlayerId> players;
  std::array<std::deque<std::uint32_t>, max_local_seats> commands;  // sent, and not yet reported done
  EventBook events;
  // With `reliable_live`, a back-off from before the healing made it reconnect, and a rejoin fires no events.
  bool stalled = false;
  // One update can step a corrupted world through its events and on until it is right again, as at a wall.
  bool corrupted_before_update = false;
};

class Soak {
 public:
  Soak(const SoakScript& script, const testing::SoakMatch& wishes, std::uint64_t seed)
      : script_{&script},
        wishes_{&wishes},
        plan_{FaultInjector::plan(wishes, Dice{seed}.keyed(1))},
        match_{script.make_match(plan_)},
        faults_{*match_, plan_, wishes, Dice{seed}.keyed(2)},
        players_dice_{Dice{seed}.keyed(3)},
        lives_(static_cast<std::size_t>(wishes.clients)),
        report_{.seed = seed} {
    match_->serve([this](Server& server) { check_server(server); });
    match_->before_updates([this](std::size_t index) { play(index); });
    match_->after_updates([this](std::size_t index) { check_client(index); });
  }

  testing::SoakReport run() {
    try {
      while (match_->elapsed() < wishes_->length && !has_finished()) match_->run(faults_.strike());
      if (!has_finished()) heal();
    } catch (const Broken& broken) {
      fail(broken.invariant);
    } catch (const std::exception& error) {
      fail(std::string{"an exception: "} + error.what());
    }
    return finish_report();
  }

 private:
  enum class Phase : std::uint8_t { faults, healing, calm, quiet };

  [[nodiscard]] int tick_rate() const { return plan_.lobby.rooms.tick_rate; }
  [[nodiscard]] const Simulation* world() const { return room_ ? Inspector::world(*room_) : nullptr; }
  [[nodiscard]] bool has_finished() const { return world() && world()->core().finished; }
  [[nodiscard]] std::size_t most_buffered() const {
    return buffered_anyway + buffered_seconds * static_cast<std::size_t>(tick_rate());
  }

  void heal() {
    phase_ = Phase::healing;
    faults_.heal();
    settle(healing_limit);
    // A link that the server has just given up still delivers what was on its way, and then seems well for a second.
    match_->run(calm_time);
    settle(healing_limit);
    phase_ = Phase::calm;
    match_->run(calm_time);
    phase_ = Phase::quiet;
    match_->run(calm_time);
    // A reliable message that was lost before the healing is sent again only after a back-off, and holds up the rest.
    static_cast<void>(match_->run_until([this] { return has_finished() || first_missing().empty(); }, healing_limit));
    settle(calm_time);
    if (std::string missing = first_missing(); !has_finished() && !missing.empty()) throw Broken{std::move(missing)};
  }

  void settle(Duration limit) {
    const testing::Verdict verdict = match_->settle(limit);
    if (!has_finished()) require(verdict);
  }

  std::string first_missing() {
    for (std::size_t index = 0; index < match_->size(); ++index) {
      if (!match_->is_running(index)) continue;
      const Life& life = life_of(index);
      const auto is_empty = [](const auto& commands) { return commands.empty(); };
      const auto has_fired = [&](const EventKey& event) { return life.events.stands(event); };
      const std::string who = "client " + std::to_string(index);
      if (!std::ranges::all_of(life.commands, is_empty)) return who + ": a command was never reported done";
      if (!life.stalled && !std::ranges::all_of(calm_events_, has_fired))
        return who + ": it missed an event on a good link";
    }
    return {};
  }

  Life& life_of(std::size_t index) {
    Life& life = lives_[index];
    if (life.number != faults_.marks(index).life) {
      report_.events += life.events.checked();
      life = {.number = faults_.marks(index).life, .players = std::move(life.players)};
    }
    return life;
  }

  void play(std::size_t index) {
    AnyClient& client = match_->any_client(index);
    life_of(index).corrupted_before_update =
        match_->is_corrupted(index) && client.stats().frame.phase != FeedPhase::off;
    for (std::size_t seat = 0; seat < client.players().size(); ++seat) {
      script_->set_input(players_dice_, client, index, seat);
      if (phase_ == Phase::quiet) continue;
      if (const auto number = script_->send_command(players_dice_, client, seat)) {
        life_of(index).commands.at(seat).push_back(*number);
        ++commands_sent_[client.player(seat)];
      }
    }
  }

  void check_server(Server& server) {
    if (wishes_->program) wishes_->program(server);
    if (std::exchange(server_life_, faults_.server_life()) != faults_.server_life()) room_.reset();
    if (!room_) room_ = server.any_room(JoinOptions{}.room);
    if (room_ && !room_->is_open() && !has_finished()) throw Broken{"the room closed"};
    while (auto event = room_ ? Inspector::poll_event(*room_) : std::nullopt) {
      true_events_.insert({event->tick, std::move(event->event)});
    }
    if (phase_ == Phase::calm && world()) note_calm_events();
    if (match_->now() < next_census_) return;
    next_census_ = match_->now() + plan_.picture;
    check_commands_applied();

    const ServerStats stats = server.stats();
    if (stats.malformed > 0) throw Broken{"the server could not read a message"};
    if (stats.buffered > most_buffered() * match_->size()) throw Broken{"the server's buffers outgrew their bound"};
    if (stats.log_bytes > plan_.server.limits.log_memory + 2 * max_reliable_size) {
      throw Broken{"the frame log outgrew its limit"};
    }
  }

  void note_calm_events() {
    if (!calm_from_) calm_from_ = world()->tick();
    for (const EmittedEvent& event : world()->core().events) {
      if (world()->tick() > *calm_from_ && event.presence.audience == Audience::everyone) {
        calm_events_.insert({world()->tick(), event.payload});
      }
    }
  }

  void check_commands_applied() {
    if (!world()) return;
    for (const Player& player : world()->core().roster.players()) {
      if (world()->ledger(player.id)->last_command > commands_sent_[player.id]) {
        throw Broken{"more commands were applied for player " + std::to_string(player.id.value) + " than they sent"};
      }
    }
  }

  void check_client(std::size_t index) {
    AnyClient& client = match_->any_client(index);
    const ClientStats& stats = client.stats();
    require(match_->never_disagreed());
    require(stats.malformed == 0, index, "it could not read a message");
    require(stats.desyncs == 0 || faults_.marks(index).corrupted, index, "it reported a desync, and had none");
    require(stats.buffered <= most_buffered() || client.status() != Status::playing, index,
            "its buffers outgrew their bound");
    // Drawing is the dearest thing that a client does, so only some do it.
    if (index % 4 == 0 && client.status() == Status::playing) require(Inspector::view(client), index, "it has no view");

    if (phase_ >= Phase::calm && client.tuning().reliable_live && client.status() == Status::reconnecting) {
      life_of(index).stalled = true;
    }
    check_events(index, client);
    while (match_->is_running(index)) {
      const std::optional<Notice> notice = match_->any_client(index).poll();
      if (!notice) break;
      std::visit([&](const auto& kind) { take(index, kind); }, *notice);
    }
  }

  void check_events(std::size_t index, AnyClient& client) {
    EventBook& book = life_of(index).events;
    while (auto fired = Inspector::poll_event(client)) require_no(book.add(std::move(*fired)), index);
    if (!world() || life_of(index).corrupted_before_update) book.excuse();
    if (life_of(index).corrupted_before_update) book.excuse_waiting(client.stats().server_tick);
    if (client.status() != Status::playing) return;
    require_no(book.settle_through(Inspector::events_through(client), true_events_), index);
  }

  void take(std::size_t index, const notice::Joined& joined) {
    Life& life = life_of(index);
    const std::span<const PlayerId> players = match_->any_client(index).players();
    const bool same = std::ranges::equal(players, life.players);
    const bool may_lose_seats = faults_.marks(index).left || plan_.lobby.rooms.seat_expiry < wishes_->length;
    require(same || life.players.empty() || may_lose_seats, index, "it lost its seats");
    require(same || !joined.same_seats || life.players.empty(), index, "it took new seats for its old ones");
    life.players.assign(players.begin(), players.end());
  }

  void take(std::size_t index, const notice::CommandDone& done) {
    auto& waiting = life_of(index).commands.at(done.seat);
    require(!waiting.empty() && waiting.front() == done.number, index, "a command was done twice, or out of order");
    waiting.pop_front();
    ++report_.commands;
  }

  void take(std::size_t index, const notice::Out& out) {
    if (out.reason == Reason::left) return;
    const bool by_the_game = out.reason == Reason::not_joinable || out.reason == Reason::room_closed ||
                             out.reason == Reason::room_full || out.reason == Reason::finished ||
                             out.reason == Reason::refused;
    const bool by_a_fault = out.reason == Reason::kicked && faults_.marks(index).kicked;
    require(by_the_game || by_a_fault, index, ("it is out: " + out.text).c_str());
    if (by_the_game) {
      match_->crash(index);
    } else if (phase_ != Phase::faults) {
      faults_.join_again(index);
    }
  }

  void take(std::size_t /*index*/, const notice::Desync& /*desync*/) { ++report_.repairs; }
  void take(std::size_t /*index*/, const Notice& /*other*/) {}

  void fail(const std::string& why) {
    report_.failure = "after " + std::to_string(match_->elapsed() / 1ms) + " ms: " + why;
  }

  testing::SoakReport finish_report() {
    const ServerStats stats = match_->server().stats();
    report_.story = faults_.story();
    report_.troubles = report_.story.size();
    report_.ticks = world() ? static_cast<std::uint64_t>(world()->tick().value) : stats.ticks;
    for (const Life& life : lives_) report_.events += life.events.checked();
    report_.fingerprint = Dice{world() ? hash_world(*world()) : 0}
                              .keyed(stats.traffic.bytes_sent)
                              .keyed(stats.traffic.bytes_received)
                              .next();
    return std::move(report_);
  }

  const SoakScript* script_;
  const testing::SoakMatch* wishes_;
  testing::MatchOptions plan_;
  std::shared_ptr<testing::AnyMatch> match_;
  FaultInjector faults_;
  Dice players_dice_;
  Phase phase_ = Phase::faults;

  int server_life_ = 0;
  std::optional<AnyRoom> room_;
  Time next_census_;
  std::optional<Tick> calm_from_;
  TrueEvents true_events_;
  std::set<EventKey> calm_events_;  // that everyone must fire
  std::map<PlayerId, std::uint32_t> commands_sent_;
  std::vector<Life> lives_;
  testing::SoakReport report_;
};

}  // namespace

testing::SoakReport run_soak(const SoakScript& script, const testing::SoakMatch& match, std::uint64_t seed) {
  return Soak{script, match, seed}.run();
}

}  // namespace netcore::detail

namespace netcore::testing {

std::ostream& operator<<(std::ostream& out, const SoakReport& report) {
  for (const std::string& line : report.story) out << line << '\n';
  return out << "seed " << report.seed << (report.passed() ? " passed" : " failed " + report.failure);
}

}  // namespace netcore::testing
