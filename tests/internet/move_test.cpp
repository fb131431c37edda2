#include "internet.hpp"

namespace internet_test {
namespace {

class Moves : public Internet {
 protected:
  Host& fleet_server(bool keeps_data = false, Duration delay = 5ms) {
    return add_host(add_machine(Nat::none, delay),
                    {.data_dir = keeps_data ? folders.emplace_back().path() : "", .fleet_secret = "ours"});
  }

  void add_players(Host& host, int count, const JoinOptions& join = {}) {
    for (std::size_t index = 0; std::cmp_less(index, count); ++index) {
      const Mode mode = host.host_game ? Mode::automatic : std::array{Mode::frame, Mode::state, Mode::both}[index % 3];
      add_guest(add_machine(Nat::ordinary, 50ms - host.machine->delay),
                {.address = to_string(host->invite()), .mode = mode, .join = join, .password = host.options.password});
      ASSERT_TRUE(plays(guests.back()));
    }
    for (Guest& guest : guests) guest.counts = true;
  }

  bool move(Host& from, Host& to) {
    from.events.clear();
    from->move_room("main", to.address());
    run_until([&] { return !from.texts(Kind::room_moved).empty() || !from.texts(Kind::move_failed).empty(); }, 20s);
    run(1s);
    return !from.texts(Kind::room_moved).empty();
  }

  void expect_all_whole(Host& host) {
    for (Guest& guest : guests) guest.counts = false;
    run(1500ms);
    for (std::uint32_t index = 0; index < guests.size(); ++index) {
      EXPECT_EQ(guests[index]->player(), PlayerId{index + 1});
      expect_whole(guests[index], host);
    }
    for (const auto& [tick, times] : times_sealed) ASSERT_EQ(times, 1) << "tick " << tick;
  }

  void expect_refused(Host& from, Host& to, const std::string& why) {
    EXPECT_FALSE(move(from, to));
    EXPECT_THAT(from.texts(Kind::move_failed), testing::ElementsAre(HasSubstr(why)));
    EXPECT_THAT(to.events, testing::Contains(testing::Field(&ServerEvent::text, HasSubstr(why))));
    to.server.reset();
  }
};

TEST_F(Moves, ARoomOf32MovesTenTimesUnnoticed) {
  std::array servers{&start(fleet_server()), &start(fleet_server(false, 20ms))};
  add_players(*servers[0], 32);
  run(1s);
  for (Guest& guest : guests) guest.longest_wait = {};
  for (int moves = 0; moves < 10; ++moves) {
    ASSERT_TRUE(move(*servers[0], *servers[1])) << servers[0]->texts(Kind::move_failed).at(0);
    EXPECT_THAT(servers[0]->texts(Kind::player_dropped), testing::IsEmpty());
    std::swap(servers[0], servers[1]);
  }
  expect_all_whole(*servers[0]);
  Duration longest{};
  for (Guest& guest : guests) {
    longest = std::max(longest, guest.longest_wait);
    EXPECT_EQ(guest->stats().reconnects, 0);
  }
  EXPECT_LE(longest, 300ms);
  std::cout << "the longest wait for a tick was " << longest / 1ms << " ms\n";
}

TEST_F(Moves, TheLockTheHistoryAndAnAbsentPlayersSeatAndMessagesGoAlong) {
  Host& old = start(fleet_server());
  Host& fresh = start(fleet_server(true));
  add_players(old, 2, {.room_password = "open"});
  const ClientOptions absent = guests[1]->rejoin_options();
  guests[1].client.reset();
  run(6s);
  old->room<Count>("main")->emit_reliable(777, {.owner = PlayerId{2}});
  old->any_room("main")->mute(PlayerId{2});
  ASSERT_TRUE(move(old, fresh));

  Guest& historian = add_guest(add_machine(), {.address = old.address(),
                                               .mode = Mode::frame,
                                               .join = JoinOptions{.room_password = "open"},
                                               .base = Base::history});
  ASSERT_TRUE(plays(historian)) << "the old server sends newcomers on";
  EXPECT_EQ(historian->stats().frame.ticks_confirmed, historian->confirmed()->tick().value);

  start(fresh);
  Guest& back = add_guest(add_machine(), absent);
  Guest& intruder = add_guest(add_machine(), {.address = fresh.address(), .join = JoinOptions{.room_password = "no"}});
  ASSERT_TRUE(plays(back));
  run(1s);
  EXPECT_EQ(back->player(), PlayerId{2});
  EXPECT_THAT(back.echoes, testing::Contains(777).Times(1));
  EXPECT_TRUE(fresh->players().at(1).muted);
  EXPECT_EQ(intruder->why_out().value().reason, Reason::wrong_password);
}

TEST_F(Moves, TheProgramsOwnCommandsAreNeitherLostNorDoubled) {
  Host& old = start(fleet_server());
  Host& fresh = start(fleet_server());
  add_players(old, 1);
  old->move_room("main", fresh.address());
  int submitted = 0;
  // Until the players have been sent on, the room is this server's.
  while (old->stats().players > 0) {
    old->room<Count>("main")->submit(0);
    ++submitted;
    run(5ms);
  }
  expect_all_whole(fresh);
  EXPECT_EQ(fresh.world().shared, submitted);
}

TEST_F(Moves, ARelayRoomMovesAndResumesThere) {
  Host& old = fleet_server();
  Host& fresh = fleet_server(true);
  old.host_game = fresh.host_game = [](Server& server) { server.host_relay({}); };
  start(fresh);
  add_players(start(old), 2);
  run(2s);
  ASSERT_TRUE(move(old, fresh));
  start(fresh);
  Guest& late = add_guest(add_machine(), {.address = fresh.address()});
  ASSERT_TRUE(plays(late) && plays(guests[0]));
  guests[0].counts = false;
  run(2s);
  EXPECT_EQ(late->player(), PlayerId{3});
  EXPECT_EQ(late->confirmed()->find({PlayerId{1}, 1})->last_number, guests[0].sent);
  EXPECT_EQ(fresh->stats().desyncs, 0);
}

// Its referee gives another result each time.
struct Unrepeatable : Count {
  void referee(World<Count>& world, const Frame<Count>& /*frame*/) const {
    for (auto& [entity_id, entity] : world.entities()) entity.place += ++*calls % 7;
  }
  std::shared_ptr<int> calls = std::make_shared<int>();
};

TEST_F(Moves, ARoomWithoutTheFrameFeedNeedsNoDeterminism) {
  Host& old = fleet_server();
  Host& fresh = fleet_server();
  old.host_game = fresh.host_game = [game = Unrepeatable{}](Server& server) { server.host(game); };
  start(fresh);
  add_players(start(old), 2);
  ASSERT_TRUE(move(old, fresh));
  expect_all_whole(fresh);
}

TEST_F(Moves, ATargetThatCannotTakeTheRoomRefusesAndBothSayWhy) {
  Host& old = start(fleet_server());
  add_players(old, 3);
  Host& target = fleet_server();
  const Host usual = {.machine = target.machine, .options = target.options};
  const auto refuses = [&](const std::string& why, const std::function<void()>& change) {
    target.options = usual.options;
    target.lobby = usual.lobby;
    target.host_game = nullptr;
    change();
    expect_refused(old, start(target), why);
  };
  refuses("wrong fleet secret", [&] { target.options.fleet_secret = "theirs"; });
  refuses("has no fleet secret", [&] { target.options.fleet_secret.clear(); });
  refuses("is full: it takes 2 players", [&] { target.options.limits.players = 2; });
  refuses("is full: its rooms have 2 seats", [&] { target.lobby.rooms.size = 2; });
  refuses("no lobby named", [&] { target.lobby.name = "other"; });
  refuses("a password that the room's players do not know", [&] { target.options.password = "new"; });
  refuses("has other rules", [&] { target.host_game = [](Server& server) { server.host_relay({}); }; });
  refuses("clients can reach it at 11.9.9.9:7777", [&] { target.options.public_address = "11.9.9.9:7777"; });

  EXPECT_FALSE(move(old, target));
  EXPECT_THAT(old.texts(Kind::move_failed), testing::ElementsAre(HasSubstr("no answer from")));
  EXPECT_FALSE(move(old, old));
  expect_all_whole(old);
  for (Guest& guest : guests) EXPECT_LE(guest.longest_wait, 150ms);
}

TEST_F(Moves, ADrainTakesEveryRoomAndTheBansAndSendsNewcomersOn) {
  Host& old = start(fleet_server());
  Host& fresh = start(fleet_server());
  for (Host* host : {&old, &fresh}) (*host)->open_room<Count>("standing", {.options = RoomOptions{.room_expiry = {}}});
  for (const char* room : {"standing", "a", "b", "c"}) add_players(old, 1, {.room = room});
  old->ban("c", PlayerId{1}, "rude");
  old->drain(fresh.address());
  EXPECT_FALSE(old->drained());
  ASSERT_TRUE(run_until([&] { return old->drained(); }));

  EXPECT_TRUE(plays(add_guest(add_machine(), {.address = old.address(), .join = JoinOptions{.room = "new"}})));
  EXPECT_EQ(fresh->stats().players, 4);
  EXPECT_EQ(fresh->bans(), old->bans());
  EXPECT_EQ(old->stats().rooms, 0);
}

TEST_F(Moves, ALiftedBanDoesNotComeBackWithTheRoom) {
  Host& first = start(fleet_server());
  Host& second = start(fleet_server());
  add_players(first, 2);
  first->ban("main", PlayerId{2}, "rude");
  ASSERT_TRUE(move(first, second));
  ASSERT_TRUE(move(second, first));
  ASSERT_TRUE(first->unban(second->bans().at(0).address));
  ASSERT_TRUE(move(first, second));
  ASSERT_TRUE(move(second, first));
  EXPECT_THAT(first->bans(), testing::IsEmpty());
  EXPECT_THAT(second->bans(), testing::IsEmpty());
}

TEST_F(Moves, PlayersFromBeforeAPasswordAreNotSentWhereTheyNeedIt) {
  Host& old = start(fleet_server());
  Host& fresh = fleet_server();
  add_players(old, 2);
  old.options.password = fresh.options.password = "new";
  old->set_options(old.options);
  expect_refused(old, start(fresh), "do not know");
  expect_all_whole(old);
}

TEST_F(Moves, ASpareThatSharesThePublicAddressIsReachedAtItsOwnPort) {
  Host& old = fleet_server();
  Host& spare = add_host(*old.machine, old.options);
  spare.options.port = 7778;
  spare.options.public_address = old.options.public_address = old.address();
  add_players(start(old), 2);
  ASSERT_TRUE(move(old, start(spare)));
  expect_all_whole(spare);
}

TEST_F(Moves, ANewcomerBetweenTheTwoDrainsOfAnUpgradeJoinsTheRealRoom) {
  Host& home = start(fleet_server(true));
  Host& spare = start(fleet_server());
  add_players(home, 1);
  home->drain(spare.address());
  ASSERT_TRUE(run_until([&] { return home->drained(); }));
  home->stop();
  run(1s);

  start(home)->open_room<Count>("main", {.options = RoomOptions{.room_expiry = {}}});
  add_players(home, 1);
  EXPECT_EQ(spare->stats().players, 2);
  ASSERT_TRUE(move(spare, home));
  times_sealed.clear();  // The room that kept the place had ticks of its own.
  expect_all_whole(home);
}

TEST_F(Moves, ADrainWithNoTargetOpensNoRoomAndEndsWithTheLastPlayer) {
  Host& host = start(fleet_server());
  add_players(host, 1);
  host->drain();
  Guest& late = add_guest(add_machine(), {.address = host.address(), .join = JoinOptions{.room = "new"}});
  run(2s);
  EXPECT_THAT(late->why_out().value().text, HasSubstr("opens no room"));
  EXPECT_FALSE(host->drained());
  guests[0]->leave();
  EXPECT_TRUE(run_until([&] { return host->drained(); }));
}

enum class Fault : std::uint8_t { kill_old, kill_new, cut, cut_and_kill_old, cut_and_kill_new };

// The servers are 20 ms apart, so no two steps of a move fall between two of these moments.
class BrokenMove : public Moves, public testing::WithParamInterface<Fault> {
 public:
  void TestBody() override {}

  // Returns whether the room ended on the new server, and none once the move is over before the fault.
  std::optional<bool> break_after(Duration delay, Fault fault) {
    Host& old = start(fleet_server(true, 10ms));
    Host& fresh = start(fleet_server(true, 10ms));
    add_players(old, 2);
    old->move_room("main", fresh.address());
    run(delay);
    if (!old.texts(Kind::room_moved).empty() && fresh->stats().players == 2) return std::nullopt;

    Host& victim = fault == Fault::kill_old || fault == Fault::cut_and_kill_old ? old : fresh;
    old.calls_cut = fault >= Fault::cut;
    if (old.calls_cut) run(100ms);
    if (fault != Fault::cut) victim.server.reset();
    run(2s);
    if (fault != Fault::cut) start(victim);
    run(1s);
    old.calls_cut = false;

    // A server that restarts before the commit has forgotten the move.
    const bool must_report = &victim != &old;
    const auto has_settled = [&] {
      const bool has_reported = !old.texts(Kind::room_moved).empty() || !old.texts(Kind::move_failed).empty();
      return (has_reported || !must_report) && old->stats().rooms + fresh->stats().rooms == 1;
    };
    EXPECT_TRUE(run_until(has_settled));
    for (Guest& guest : guests) EXPECT_TRUE(plays(guest, 15s));
    EXPECT_TRUE(run_until(has_settled));
    const bool has_moved = fresh->stats().rooms == 1;
    expect_all_whole(has_moved ? fresh : old);
    return has_moved;
  }
};

TEST_P(BrokenMove, LeavesTheRoomOnOneServerAndSealsNoTickTwice) {
  std::set<bool> outcomes;
  for (Duration delay = 0ms; !HasFailure(); delay += 20ms) {
    SCOPED_TRACE("after " + std::to_string(delay / 1ms) + " ms");
    const std::optional<bool> has_moved = BrokenMove{}.break_after(delay, GetParam());
    if (!has_moved) break;
    outcomes.insert(*has_moved);
  }
  EXPECT_EQ(outcomes.size(), 2) << "the faults must fall on both sides of the commit";
}

INSTANTIATE_TEST_SUITE_P(Faults, BrokenMove,
                         testing::Values(Fault::kill_old, Fault::kill_new, Fault::cut, Fault::cut_and_kill_old,
                                         Fault::cut_and_kill_new));

}  // namespace
}  // namespace internet_test
