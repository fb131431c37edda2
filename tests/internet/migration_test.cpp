#include "internet.hpp"

namespace internet_test {
namespace {

// Each player's machine has a client and a server. The first hosts, and the others stand by.
class Migration : public Internet {
 protected:
  void gather(int players, std::optional<Nat> behind = {}) {
    if (behind) start_rendezvous();
    for (int index = 0; index < players; ++index) {
      Machine& machine = add_machine(behind.value_or(Nat::none));
      Host& host = add_host(machine, {.password = "ours", .rendezvous = behind ? rendezvous_name : ""});
      host.lobby.host_migration = true;
      if (index == 0 && behind) run_until([&, &first = start(host)] { return !first.server->join_code().empty(); });
      if (index == 0) code = (behind ? host : start(host))->join_code();
      ASSERT_TRUE(plays(join_from(machine)));
      if (index > 0) start(host)->stand_by(guests.back()->rejoin_options());
    }
    for (Guest& guest : guests) guest.counts = true;
    run(3s);
  }

  Guest& join_from(Machine& machine) {
    return add_guest(machine, {.address = to_string(hosts[0].server ? hosts[0]->invite() : Invite{}),
                               .mode = guests.size() % 2 == 0 ? Mode::frame : Mode::state,
                               .password = "ours",
                               .rendezvous = code.empty() ? "" : rendezvous_name,
                               .code = code});
  }

  void kill(std::size_t index) {
    hosts[index].server.reset();
    guests[index].client.reset();
  }

  [[nodiscard]] bool all_play_on(std::size_t host, int players, Duration limit) {
    const Time began = now;
    const auto is_back = [&](Guest& guest) {
      return !guest.client || (guest->status() == Status::playing && guest.ticked_at > began + 200ms);
    };
    return run_until([&] { return hosts[host]->stats().players == players && std::ranges::all_of(guests, is_back); },
                     limit);
  }

  void expect_seats_kept() {
    for (std::uint32_t index = 0; index < guests.size(); ++index) {
      if (!guests[index].client) continue;
      EXPECT_EQ(guests[index]->player(), PlayerId{index + 1});
      EXPECT_GE(guests[index]->confirmed()->find({PlayerId{index + 1}, 1})->last_number, 25);
    }
  }

  std::string code;
};

TEST_F(Migration, TheOthersPlayOnWhenHostAfterHostIsKilled) {
  gather(4);
  for (std::size_t dead = 0; dead < 3; ++dead) {
    kill(dead);
    ASSERT_TRUE(all_play_on(dead + 1, static_cast<int>(3 - dead), 3s)) << dead;
    expect_seats_kept();
    run(3s);
  }
}

TEST_F(Migration, AHostWhoQuitsLosesNoTickAndNoCommand) {
  gather(3);
  hosts[0]->stop();
  guests[0].client.reset();
  ASSERT_TRUE(all_play_on(1, 2, 1s));
  for (Guest& guest : guests) guest.counts = false;
  run(1s);
  expect_whole(guests[1], hosts[1]);
  expect_whole(guests[2], hosts[1]);
  for (const auto& [tick, times] : times_sealed) ASSERT_EQ(times, 1) << tick;
}

TEST_F(Migration, AHostWhoWasOnlyCutOffComesBackAsAGuest) {
  for (const int players : {2, 3}) {
    guests.clear();
    hosts.clear();
    gather(players);
    hosts[0].machine->cut = true;
    run(8s);
    hosts[0].machine->cut = false;
    ASSERT_TRUE(all_play_on(1, players, 5s));
    EXPECT_EQ(hosts[0]->stats().rooms, 0);
    expect_seats_kept();

    hosts[0]->stand_by(guests[0]->rejoin_options());
    run(2s);
    EXPECT_TRUE(hosts[0]->is_standing_by());
  }
}

TEST_F(Migration, AStandbyThatWasCutOffGivesWayToTheRest) {
  gather(3);
  hosts[1].machine->cut = true;
  run(8s);
  EXPECT_EQ(hosts[1]->stats().rooms, 1);
  hosts[1].machine->cut = false;
  ASSERT_TRUE(all_play_on(0, 3, 5s));
  EXPECT_EQ(hosts[1]->stats().rooms, 0);
  EXPECT_EQ(guests[2]->stats().reconnects, 0);
  expect_seats_kept();
}

TEST_F(Migration, AGuestWithABadLinkComesBackToTheHostAndNotTheStandby) {
  gather(3);
  guests[2].machine->cut = true;
  hosts[2].server.reset();
  run(1200ms);
  guests[2].machine->cut = false;
  EXPECT_TRUE(all_play_on(0, 3, 4s));
  EXPECT_EQ(hosts[1]->stats().rooms, 0);
}

TEST_F(Migration, TheJoinCodeKeepsWorkingBehindNats) {
  for (const Nat nat : {Nat::ordinary, Nat::random_ports}) {
    guests.clear();
    hosts.clear();
    gather(3, nat);
    kill(0);
    ASSERT_TRUE(all_play_on(1, 2, nat == Nat::ordinary ? 3s : 4s));
    expect_seats_kept();
    EXPECT_EQ(hosts[1]->join_code(), code);
    EXPECT_TRUE(plays(join_from(add_machine(nat))));
  }
}

TEST_F(Migration, ACutOffHostLearnsFromTheRendezvousServerThatItIsAGuest) {
  gather(3, Nat::random_ports);
  hosts[0].machine->cut = true;
  run(8s);
  hosts[0].machine->cut = false;
  ASSERT_TRUE(all_play_on(1, 3, 8s));
  EXPECT_EQ(hosts[0]->stats().rooms, 0);
  expect_seats_kept();
}

TEST_F(Migration, NoCopyGoesToAStrangerOrWithoutTheHostsConsent) {
  gather(1);
  ClientOptions forged = guests[0]->rejoin_options();
  forged.join->tokens = {"1-1-00"};
  Host& stranger = start(add_host(add_machine()));
  stranger->stand_by(forged);

  Host& plain = start(add_host(add_machine()));
  Guest& guest = add_guest(add_machine(), {.address = plain.address()});
  ASSERT_TRUE(plays(guest));
  EXPECT_FALSE(guest->room().migrates);
  Host& eager = start(add_host(*guest.machine));
  eager->stand_by(guest->rejoin_options());
  run(2s);
  EXPECT_THAT(stranger.texts(Kind::warning), testing::ElementsAre(HasSubstr("needs the token of a seat")));
  EXPECT_THAT(eager.texts(Kind::warning), testing::ElementsAre(HasSubstr("takes no standby")));
}

TEST_F(Migration, AKickedStandbyCannotTakeTheRoom) {
  gather(3);
  hosts[0]->any_room("main")->kick(PlayerId{2}, "out");
  guests[1].client.reset();
  run(3s);
  EXPECT_FALSE(hosts[1]->is_standing_by());
  kill(0);
  EXPECT_TRUE(all_play_on(2, 1, 3s));
  EXPECT_EQ(hosts[1]->stats().rooms, 0);
}

}  // namespace
}  // namespace internet_test
