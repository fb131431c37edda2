// Several real demos, each on a machine of its own: codes, guests, and a host who goes.
#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <list>
#include <span>

#include "desktop.hpp"

namespace demo_test {
namespace {

using testing::HasSubstr;

class DemoFriends : public testing::Test {
 protected:
  void SetUp() override {
    if (!Host::possible()) GTEST_SKIP() << "network namespaces need Linux and root";
    hub_.emplace().ip("link add bridge up type bridge");
    hub_->add_address("bridge", "10.9.0.9");
    rendezvous_.emplace(hub_->enter() + Arguments{program("netcore-rendezvous")});
    rendezvous_->wait_for_output("listening on");
  }

  Demo& add(const Arguments& flags) {
    const Host& machine = machines_.emplace_back();
    const std::string number = std::to_string(machines_.size());
    hub_->wire("port" + number, machine, "eth0");
    plug(machines_.size(), true);
    machine.add_address("eth0", "10.9.0." + number);
    return demos_.emplace_back(Arguments{"--name", "Friend " + number, "--mode", "frame"} + flags, machine.enter());
  }

  void plug(std::size_t machine, bool in) const {
    hub_->ip("link set port" + std::to_string(machine) + (in ? " master bridge" : " nomaster"));
  }

  static json playing(Demo& demo, int from_tick = 0) {
    return demo.await([&](const json& picture) {
      return picture["screen"] == "game" && picture["panes"].contains("frame") && tick_of(picture) >= from_tick;
    });
  }

  static json with_others(Demo& demo, std::size_t count) {
    return demo.await([&](const json& picture) {
      return picture["others"].contains("frame") && picture["others"]["frame"].size() == count;
    });
  }

  static int tick_of(const json& picture) { return picture["panes"]["frame"]["tick"]; }
  static std::string code_of(Demo& host) { return host.process.wait_for_output("join code ").substr(10); }

  // A guest has a copy of the room within a second.
  static json settled(Demo& guest) { return playing(guest, tick_of(playing(guest)) + 40); }

  static void await_guests(Demo& host, int count) {
    host.await([](const json& picture) { return picture["hosts"] == true; });
    host.press("Escape", "menu");
    host.press("i", "invite");
    host.await([&](const json& picture) { return picture["listed"] == count; });
  }

  const Arguments hosting{"--host", "--map", "open:3", "--bots", "0"};
  const Arguments by_rendezvous{"--rendezvous", "10.9.0.9"};

 private:
  std::optional<Host> hub_;
  std::optional<Process> rendezvous_;
  std::list<Host> machines_;
  std::list<Demo> demos_;
};

TEST_F(DemoFriends, TheMenuTakesACodeAsItWasHeardAndTheHostCanRemoveAGuest) {
  Demo& host = add(hosting + by_rendezvous);
  std::string heard = code_of(host);
  std::ranges::transform(heard, heard.begin(),
                         [](char c) { return c == '-' ? ' ' : static_cast<char>(std::tolower(c)); });

  Demo& stranger = add(by_rendezvous + Arguments{"--code", "00000 00000"});
  EXPECT_EQ(stranger.process.wait(), 1);
  EXPECT_THAT(stranger.process.last_error_line(), HasSubstr("expired"));

  Demo& guest = add(by_rendezvous + Arguments{"--bots", "0"});
  playing(guest);
  guest.press("Escape", "menu");
  guest.press("j", "servers");
  guest.xdotool({"key", "c"});
  guest.pass_pictures(4);
  guest.type(heard);
  guest.press("Return", "rooms");
  guest.press("1", "game");
  with_others(guest, 1);
  EXPECT_THAT(read_file(guest.home.file("netcore-walk/seats/1")), HasSubstr("server any"));

  await_guests(host, 1);
  host.press("1", "question");
  host.press("Return", "game");
  guest.await([](const json& picture) { return picture["screen"] == "failure"; });
  EXPECT_THAT(guest.process.errors(), HasSubstr("the host has removed you"));

  guest.xdotool({"key", "Return"});  // Try again
  EXPECT_TRUE(eventually([&] { return lines_of(guest.process.errors()).size() > 1; }));
  EXPECT_THAT(guest.process.last_error_line(), HasSubstr("the host has removed you"));
}

TEST_F(DemoFriends, TheOthersPlayOnWithTheirGemsWhenTheHostIsKilled) {
  Demo& host = add(by_rendezvous + Arguments{"--host", "--map", "open:48", "--bots", "1"});
  const Arguments by_code = by_rendezvous + Arguments{"--code", code_of(host)};
  const std::array guests{&add(by_code + Arguments{"--autoplay"}), &add({"--connect", "10.9.0.1"})};
  settled(*guests[1]);
  guests[0]->await([](const json& picture) { return picture.value("score", 0) > 0; });
  const std::array before{playing(*guests[0]), playing(*guests[1])};

  kill(static_cast<pid_t>(host.process.id()), SIGKILL);
  for (std::size_t i = 0; i < guests.size(); ++i) {
    const json after = playing(*guests[i], tick_of(before[i]) + 20);
    EXPECT_EQ(after["player"], before[i]["player"]);
    EXPECT_GE(after["score"], before[i]["score"]);
    std::cout << "guest " << i + 1 << " stood still for " << guests[i]->longest_stall_since(before[i]) << " ms\n";
  }
  // The old host's seat waits for it, and the bot is a new one.
  with_others(add(by_code), 4);
}

TEST_F(DemoFriends, AHostWhoWasCutOffComesBackAsAGuest) {
  Demo& host = add(hosting);
  playing(host);
  Demo& guest = add({"--connect", "10.9.0.1"});
  settled(guest);

  plug(1, false);
  settled(guest);
  plug(1, true);
  host.await([](const json& picture) { return picture["hosts"] == false; });
  EXPECT_EQ(settled(host)["player"], 1);
  await_guests(guest, 1);
}

TEST_F(DemoFriends, AHostIsAskedBeforeLeavingAndTheGameGoesOnWithoutThem) {
  Demo& host = add(hosting);
  playing(host);
  Demo& guest = add({"--connect", "10.9.0.1"});
  settled(guest);

  for (const bool leaves : {false, true}) {
    host.press("Escape", "menu");
    host.press("q", "question");
    leaves ? host.xdotool({"key", "Return"}) : host.press("Escape", "game");
  }
  EXPECT_EQ(host.process.wait(), 0);
  with_others(guest, 0);
  EXPECT_EQ(settled(guest)["player"], 2);
}

class DemoEvening : public DemoFriends {
 protected:
  static json when(Demo& demo, int round, bool between_rounds) {
    return demo.await([&](const json& picture) {
      return picture["screen"] == "game" && picture.value("round", -1) == round &&
             picture["between_rounds"] == between_rounds && picture["panes"].contains("frame");
    });
  }

  static void open_game(Demo& host) {
    playing(host);
    host.press("Escape", "menu");
    host.press("h", "host");
    host.pass_pictures(3);
    host.type("Friday");
    host.xdotool({"key", "Tab"});
    host.pass_pictures(3);
    host.type("sesame");
    host.keep_picture("host");
    host.xdotool({"key", "Return"});
    when(host, 0, true);
  }

  static void playing_behind_menu(Demo& demo, int ticks) {
    const int start = tick_of(demo.await([](const json&) { return true; }));
    demo.await([&](const json& picture) { return tick_of(picture) >= start + ticks; });
    demo.pass_pictures(4);
  }

  // Returns their player.
  static json find_and_join(Demo& guest, bool mistypes = false) {
    playing(guest);
    guest.press("Escape", "menu");
    guest.press("j", "servers");
    // The guests' own servers are not open to others.
    guest.await([](const json& picture) { return picture["listed"] == 1; });
    guest.xdotool({"key", "1"});
    guest.pass_pictures(4);
    if (mistypes) {
      guest.type("barley");
      guest.xdotool({"key", "Return"});
      playing_behind_menu(guest, 20);
    }
    guest.type("sesame");
    guest.keep_picture("servers");
    guest.press("Return", "rooms");
    guest.keep_picture("rooms");
    guest.press("1", "game");
    return guest.await(
        [](const json& picture) { return picture.contains("wins") && picture["player"] != 0; })["player"];
  }

  static void type_map(Demo& host, const std::string& file) {
    host.press("n", "next round");
    host.xdotool({"key", "o"});
    host.pass_pictures(4);
    host.type(file);
    host.xdotool({"key", "Return"});
  }

  static void start_when_all_are_ready(Demo& host, std::span<Demo* const> guests) {
    for (Demo* guest : guests) guest->xdotool({"key", "r"});
    host.await([&](const json& picture) { return picture["ready"] == guests.size() + 1; });
    host.xdotool({"key", "g"});
  }
};

TEST_F(DemoEvening, FromTheWaitingRoomToTheHostLeavingNobodyLosesASeatOrAWin) {
  const Arguments chasing{"--autoplay", "--map", "open:12", "--round-seconds", "5", "--bots", "0"};
  Demo& host = add(chasing);
  const std::array guests{&add(chasing), &add(chasing)};
  open_game(host);
  const std::array seats{find_and_join(*guests[0], true), find_and_join(*guests[1])};
  host.keep_picture("waiting-host");
  guests[0]->keep_picture("waiting-guest");

  start_when_all_are_ready(host, guests);
  when(host, 1, false);
  host.keep_picture("game");
  const json first_wins = when(host, 1, true)["wins"];
  ASSERT_FALSE(first_wins.empty());
  host.keep_picture("results");

  type_map(host, host.home.write("cell.map", "###\n#.#\n###\n"));
  host.pass_pictures(4);
  host.keep_picture("next-round");
  EXPECT_EQ(host.await([](const json& picture) { return picture["screen"] == "next round"; })["map"], json({12, 12}));
  host.press("Escape", "game");
  std::string rows;
  for (int row = 0; row < 12; ++row) rows += row == 6 ? "..........####..........\r\n" : "........................\r\n";
  type_map(host, host.home.write("hall.map", rows));
  for (Demo* guest : guests) guest->await([](const json& picture) { return picture["map"] == json({24, 12}); });

  start_when_all_are_ready(host, guests);
  when(*guests[1], 2, false);
  guests[1]->kill_and_restart();
  EXPECT_EQ(find_and_join(*guests[1]), seats[1]);
  const json wins = when(host, 2, true)["wins"];
  for (const auto& [player, count] : first_wins.items()) EXPECT_GE(wins.value(player, 0), count);
  settled(*guests[1]);

  host.press("Escape", "menu");
  host.keep_picture("menu");
  host.press("i", "invite");
  host.keep_picture("guests");
  host.press("Escape", "menu");
  host.press("q", "question");
  host.keep_picture("question");
  host.xdotool({"key", "Return"});
  EXPECT_EQ(host.process.wait(), 0);

  json guests_wins = wins;
  guests_wins.erase("1");
  for (std::size_t i = 0; i < guests.size(); ++i) {
    const json after = with_others(*guests[i], 1);
    EXPECT_EQ(after["player"], seats[i]);
    EXPECT_EQ(after["wins"], guests_wins);
    EXPECT_EQ(after["map"], json({24, 12}));
  }

  // The other finds their seat at the new host, who has the Start button.
  ASSERT_TRUE(eventually([&] { return playing(*guests[0])["hosts"] != playing(*guests[1])["hosts"]; }));
  const std::size_t other = playing(*guests[0])["hosts"] == true ? 1 : 0;
  guests[other]->kill_and_restart();
  EXPECT_EQ(find_and_join(*guests[other]), seats[other]);
  EXPECT_EQ(when(*guests[other], 2, true)["wins"], guests_wins);
  guests[1 - other]->xdotool({"key", "g"});
  for (Demo* guest : guests) when(*guest, 3, false);
}

}  // namespace
}  // namespace demo_test
