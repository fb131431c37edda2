#include "netcore/testing/sync_test.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <ostream>

#include "state_sync/interest.hpp"
#include "wire/record.hpp"
#include "wire/view_time.hpp"
#include "world/diff.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {
namespace {

using testing::SyncFinding;
using testing::SyncMatch;
using testing::SyncReport;
using Kind = SyncFinding::Kind;

void check(const SyncMatch& match) {
  const auto expect = [](bool holds, const char* what) {
    if (!holds) throw std::invalid_argument{std::string{"the sync test needs "} + what};
  };
  expect(match.players >= 1 && match.players <= max_room_size, "1 to 1,000 players");
  expect(match.tick_rate >= min_tick_rate && match.tick_rate <= max_tick_rate, "a tick rate that a room can have");
  expect(match.ticks >= 1, "at least one tick");
  expect(match.rollback >= 1, "a rollback of at least one tick");
}

// Allocators hand out what was freed last, so each run of a tick would get its addresses in the same order.
void shuffle_heap(Dice& dice) {
  constexpr std::size_t size_step = 16;
  constexpr std::size_t largest = 256;
  std::array<Bytes, 8> blocks;
  for (std::size_t size = size_step; size <= largest; size += size_step) {
    for (Bytes& block : blocks) block = Bytes(size - size_step / 2);
    for (std::size_t left = blocks.size(); left > 0; --left) {
      std::swap(blocks[static_cast<std::size_t>(dice.next() % left)], blocks[left - 1]);
      blocks[left - 1] = Bytes{};
    }
  }
}

// What a tick left behind, as bytes: a world that shares memory with its copies cannot change them afterwards.
struct Outcome {
  Bytes world;
  std::vector<Bytes> events;

  explicit Outcome(const Simulation& simulation) : world{save_world(simulation)} {
    for (const EmittedEvent& event : simulation.core().events) events.push_back(event.payload);
    for (const EmittedEvent& message : simulation.core().messages) events.push_back(message.payload);
  }

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

Difference diff_events(const std::vector<Bytes>& ours, const std::vector<Bytes>& theirs) {
  const auto [mine, other] = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
  const auto index = static_cast<std::size_t>(mine - ours.begin());
  const auto show = [index](const std::vector<Bytes>& events) -> std::string {
    if (index >= events.size()) return "absent";
    return "[" + spaced_hex(events[index]) + "]";
  };
  return {"world", "events[" + std::to_string(index) + "]", show(ours), show(theirs)};
}

Record fields_of(const Simulation& world, EntityId id, Audience clearance) {
  Record fields;
  RecordSink sink{fields};
  sink.clearance = clearance;
  world.save_part(id, sink);
  return fields;
}

void send_part(EntityId id, Audience clearance, const Simulation& from, Simulation& to) {
  const Record fields = fields_of(from, id, clearance);
  RecordSource source{fields};
  source.clearance = clearance;
  to.load_part(id, source);
}

// Where a part's public fields differ too, its private ones are taken to have followed them.
bool differs_in_secret(EntityId id, const Simulation& ours, const Simulation& theirs) {
  if (!is_entity(id) && id != shared_part) return false;
  if (is_private(ours.presence(id))) return !diff_part(id, ours, theirs).empty();
  return theirs.has_part(id) && fields_of(ours, id, Audience::everyone) == fields_of(theirs, id, Audience::everyone) &&
         fields_of(ours, id, full_clearance) != fields_of(theirs, id, full_clearance);
}

std::vector<Bytes> private_events(const Simulation& world) {
  std::vector<Bytes> payloads;
  for (const auto* emitted : {&world.core().events, &world.core().messages}) {
    for (const EmittedEvent& event : *emitted) {
      if (is_private(event.presence)) payloads.push_back(event.payload);
    }
  }
  return payloads;
}

class SyncTest {
 public:
  SyncTest(const Rules& rules, const SyncScript& script, const SyncMatch& match)
      : rules_{&rules},
        script_{&script},
        match_{match},
        room_{.id = match.seed, .tick_rate = match.tick_rate, .settings = script.settings},
        dice_{match.seed},
        heap_dice_{dice_.keyed(1)},
        world_{first_world(rules, room_)},
        report_{.seed = match.seed, .hooks = rules.hooks()} {}

  SyncReport run() {
    while (report_.ticks < match_.ticks && report_.passed() && !world_->core().finished) {
      ++report_.ticks;
      play_tick();
    }
    return std::move(report_);
  }

 private:
  struct Past {
    std::unique_ptr<Simulation> before;
    Bytes saved;
    FrameData frame;
  };

  // An Engine need not be deterministic, and runs only once. So only `step` is played again, and for one tick.
  [[nodiscard]] bool has_engine() const { return world_->traits().engine; }
  [[nodiscard]] Certainty repeated() const { return has_engine() ? Certainty::predicted : Certainty::confirmed; }

  void play_tick() {
    if (std::ssize(past_) == (has_engine() ? 1 : match_.rollback)) past_.pop_front();
    past_.push_back({world_->clone(), save_world(*world_), next_frame()});
    world_->step(past_.back().frame, Certainty::confirmed);
    const Outcome expected = has_engine() ? Outcome{*play_again(past_.back().before->clone())} : Outcome{*world_};

    if (agree(Kind::not_repeatable, expected, *play_again(past_.back().before->clone())) && survives_saving(expected) &&
        agree(Kind::not_rolled_back, expected, *roll_back())) {
      const std::unique_ptr<Simulation> whole = past_.back().before->clone();
      whole->step(past_.back().frame, Certainty::predicted);
      check_partial_worlds(*whole);
      if (rules_->has_secrets() && !report_.guessable_secret) check_dice(*whole);
    }
  }

  FrameData next_frame() {
    FrameData frame;
    change_roster(frame);
    for (const Player& player : world_->core().roster.players()) {
      if (!player.connected || std::ranges::count(frame.silences, player.id) > 0) continue;
      Packed input = script_->input(dice_, player.id);
      if (input != world_->held_input(player.id)) frame.inputs.push_back({player.id, std::move(input)});
      if (world_->traits().can_be_hit) frame.lags.push_back({player.id, any_lag()});
      if (const std::optional<Bytes> command = script_->command(dice_, *world_, player.id)) {
        frame.commands.push_back({player.id, world_->allows(player.id, *command) ? command : std::nullopt});
      }
    }
    return frame;
  }

  std::uint32_t any_lag() {
    return static_cast<std::uint32_t>(dice_.next() %
                                      static_cast<std::uint64_t>(view_steps_per_tick * match_.tick_rate / 2));
  }

  void change_roster(FrameData& frame) const {
    const WorldCore& core = world_->core();
    const int drop_tick = match_.ticks - match_.ticks / 4;
    const int leave_tick = match_.ticks - match_.ticks / 8;
    const PlayerId leaver{static_cast<std::uint32_t>(match_.players)};
    const bool changes = core.roster.find(leaver) != nullptr && drop_tick < leave_tick;
    if (changes && report_.ticks == drop_tick) {
      frame.connections.push_back({leaver, false});
      frame.silences.push_back(leaver);
    }
    if (changes && report_.ticks == leave_tick) frame.leaves.push_back(leaver);
    if (std::ssize(core.roster.players()) < match_.players && !core.closed) {
      const PlayerId joiner{core.last_player.value + 1};
      frame.joins.push_back({joiner, "player " + std::to_string(joiner.value), script_->profile});
    }
  }

  std::unique_ptr<Simulation> play_again(std::unique_ptr<Simulation> world) {
    shuffle_heap(heap_dice_);
    world->step(past_.back().frame, repeated());
    return world;
  }

  [[nodiscard]] std::unique_ptr<Simulation> load(const Bytes& saved) const { return load_world(*rules_, room_, saved); }

  // Hidden state can strike in any run. Only a fault that comes again is put down to saving.
  bool survives_saving(const Outcome& expected) {
    const std::unique_ptr<Simulation> loaded = play_again(load(past_.back().saved));
    if (Outcome{*loaded} == expected) return true;
    const bool repeats = Outcome{*play_again(load(past_.back().saved))} == Outcome{*loaded} &&
                         Outcome{*play_again(past_.back().before->clone())} == expected;
    return agree(repeats ? Kind::not_saved : Kind::not_repeatable, expected, *loaded);
  }

  // As a client does it: guess that nothing new happens, take that back, and play what did happen.
  std::unique_ptr<Simulation> roll_back() {
    std::unique_ptr<Simulation> world = world_->clone();
    world->step({}, Certainty::predicted);
    world->assign(*past_.front().before);
    for (const Past& past : past_) world->step(past.frame, repeated());
    return world;
  }

  bool agree(Kind kind, const Outcome& expected, const Simulation& again) {
    const Outcome outcome{again};
    if (outcome == expected) return true;
    std::vector<Difference> differences = diff_worlds(*load(expected.world), again);
    if (outcome.events != expected.events) differences.push_back(diff_events(expected.events, outcome.events));
    report_.failure = SyncFinding{kind, again.tick(), std::move(differences)};
    return false;
  }

  // Both sides skip the referee and know everyone's inputs, so only what is out of sight can make them differ.
  void check_partial_worlds(const Simulation& whole) {
    const Past& now = past_.back();
    std::vector<EntityId> parts;
    now.before->list_parts(parts);
    std::erase_if(parts, [](EntityId part) { return !is_entity(part); });
    interest_.rebuild(*now.before, parts);
    for (const Player& player : now.before->core().roster.players()) check_view_of(player.id, parts, whole);
  }

  void check_view_of(PlayerId player, const std::vector<EntityId>& entities, const Simulation& whole) {
    const Past& now = past_.back();
    const std::unique_ptr<Simulation> partial = now.before->clone();
    std::for_each(entities.rbegin(), entities.rend(), [&](EntityId id) { partial->erase_part(id); });

    std::vector<EntityId> own;
    const Outlook& outlook = interest_.outlook({{&player, 1}});
    for (const Interest::Sighting seen : interest_.look(outlook)) {
      if (!seen.fringe) send_part(entities[seen.index], outlook.clearance(seen.index), *now.before, *partial);
      if (outlook.owns(interest_.presence(seen.index))) own.push_back(entities[seen.index]);
    }
    partial->step(now.frame, Certainty::predicted);
    for (const EntityId id : own) warn_if_any(diff_part(id, whole, *partial));
  }

  // Plays `step` again with other dice, and looks for a secret that comes out differently.
  void check_dice(const Simulation& whole) {
    const std::unique_ptr<Simulation> other = past_.back().before->clone();
    ++other->core().seed;
    other->step(past_.back().frame, Certainty::predicted);

    std::vector<Difference> differences;
    std::vector<EntityId> parts;
    whole.list_parts(parts);
    for (const EntityId id : parts) {
      if (differences.empty() && differs_in_secret(id, whole, *other)) differences = diff_part(id, whole, *other);
    }
    if (const std::vector ours = private_events(whole), theirs = private_events(*other); ours != theirs) {
      differences.push_back(diff_events(ours, theirs));
    }
    if (!differences.empty()) report_.guessable_secret = {Kind::guessable_secret, whole.tick(), std::move(differences)};
  }

  void warn_if_any(std::vector<Difference> differences) {
    if (differences.empty() || report_.partial_world_warnings++ > 0) return;
    report_.first_warning = SyncFinding{Kind::partial_world, world_->tick(), std::move(differences)};
  }

  const Rules* rules_;
  const SyncScript* script_;
  SyncMatch match_;
  RoomInfo room_;
  Dice dice_;
  Dice heap_dice_;
  std::unique_ptr<Simulation> world_;
  std::deque<Past> past_;
  Interest interest_;
  SyncReport report_;
};

const char* explain(Kind kind) {
  switch (kind) {
    case Kind::not_repeatable:
      return "the same world and frame gave another result. Look for a static variable, a clock, a pointer that "
             "copies of the world share, or an order that depends on addresses";
    case Kind::not_saved:
      return "the world played differently once saved and loaded. Look for a field that `serialize` leaves out";
    case Kind::not_rolled_back:
      return "the world played differently after a rollback. Look for a cache or a counter outside the World";
    case Kind::guessable_secret:
      return "a secret depends on dice that were rolled in `step`, which every client can foresee. Roll them in "
             "`referee`";
    default:
      return "a player's own entity played differently without what is out of their sight. Move that rule to "
             "`referee`, or widen `presence`";
  }
}

std::string describe(const SyncFinding& finding) {
  std::string text = "at tick " + std::to_string(finding.tick.value) + ": " + explain(finding.kind) + ".\n";
  for (const Difference& difference : finding.differences) text += "  " + to_string(difference) + '\n';
  return text;
}

}  // namespace

SyncReport run_sync_test(const Rules& rules, const SyncScript& script, const SyncMatch& match) {
  check(match);
  return SyncTest{rules, script, match}.run();
}

}  // namespace netcore::detail

namespace netcore::testing {

std::string to_string(const SyncReport& report) {
  std::string text = "The sync test with seed " + std::to_string(report.seed);
  text += report.failure ? " failed " + detail::describe(*report.failure)
                         : " passed " + std::to_string(report.ticks) + " ticks.\n";
  if (report.first_warning) {
    text += "Warnings: " + std::to_string(report.partial_world_warnings) + ", the first " +
            detail::describe(*report.first_warning);
  }
  if (report.guessable_secret) text += "A leak " + detail::describe(*report.guessable_secret);
  return text + "Hooks: " + report.hooks + ".\n";
}

std::ostream& operator<<(std::ostream& out, const SyncReport& report) { return out << to_string(report); }

}  // namespace netcore::testing
