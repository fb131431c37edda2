#include "internet.hpp"

namespace internet_test {
namespace {

class Operator : public Internet {
 protected:
  Guest& visit(Machine& machine, JoinOptions join = {}, const std::string& password = "") {
    Guest& guest = add_guest(machine, {.address = host.address(), .join = std::move(join), .password = password});
    run(1500ms);
    return guest;
  }

  Host& host = start(add_host(add_machine(), {.data_dir = folders.emplace_back().path()}));
};

TEST_F(Operator, ABanOutlastsARestartAndANewName) {
  Machine& home = add_machine();
  Guest& griefer = visit(home, {.names = {"griefer"}});
  Guest& sibling = visit(home);
  host->ban("main", griefer->player(), "spawn camping");
  run(1s);
  EXPECT_EQ(griefer->why_out().value().text, "you are banned from this server: spawn camping");

  start(host);
  for (const JoinOptions& join :
       {JoinOptions{.names = {"angel"}}, JoinOptions{.room = "other"}, JoinOptions{.names = {}}}) {
    const notice::Out out = visit(home, join)->why_out().value();
    EXPECT_EQ(out.reason, Reason::banned);
    EXPECT_THAT(out.text, HasSubstr("spawn camping"));
  }
  EXPECT_TRUE(plays(sibling)) << "a seat that was held before stays";
  EXPECT_TRUE(plays(visit(add_machine())));

  EXPECT_TRUE(host->unban({home.host}));
  EXPECT_FALSE(host->unban({home.host}));
  start(host);
  EXPECT_TRUE(plays(visit(home)));
}

TEST_F(Operator, TheBanFileIsReadAsPeopleSaveItOrNamesItsFault) {
  folders.front().write("bans", "\xEF\xBB\xBF# mine\r\nNETCORE-BANS 1\r\n\r\n 10.1.2.3\trude  words \r\n2001:DB8::5");
  EXPECT_EQ(start(host)->bans(),
            (std::vector<Ban>{{resolve("10.1.2.3", 0), "rude  words"}, {resolve("2001:db8::5", 0), ""}}));
  for (const auto& [text, fault] : {std::pair{"netcore-bans 2\n", "newer version"},
                                    {"netcore-bans 1\nexample.org\n", "line 2"},
                                    {"netcore-bans 1\r10.1.2.3\r", "CRLF"}}) {
    folders.front().write("bans", text);
    EXPECT_THAT([&] { start(host); }, testing::ThrowsMessage<DecodeError>(HasSubstr(fault)));
  }
}

TEST_F(Operator, AMutedPlayerPlaysOnAndOnlyTheirChatIsRefused) {
  Guest& loud = visit(add_machine());
  host->any_room("main")->mute(loud->player());
  start(host);
  ASSERT_TRUE(plays(loud));
  loud->send(-1);
  loud->send(loud.sent = 1);
  run(1s);
  EXPECT_EQ(host.world().shared, 0);
  expect_whole(loud, host);

  host->any_room("main")->mute(loud->player(), false);
  loud->send(-1);
  run(1s);
  EXPECT_EQ(host.world().shared, 1);
}

TEST_F(Operator, PlayersAreListedWithTheirLinksAndHearAnnouncements) {
  Guest& guest = visit(add_machine(Nat::none, 75ms), {.names = {"Fern"}});
  network.set_conditions({guest.machine->host, guest.machine->last_port}, LinkConditions::even(150ms, 0.1));
  host->announce("back in five");
  EXPECT_THROW(host->announce("two\nlines"), std::invalid_argument);
  run(20s);
  const PlayerListing seat = host->players().at(0);
  EXPECT_EQ(seat.name, "Fern");
  EXPECT_EQ(seat.address->host, guest.machine->host);
  EXPECT_NEAR(static_cast<double>(seat.round_trip / 1ms), 200, 25);
  EXPECT_NEAR(seat.loss, 0.1, 0.07);
  EXPECT_THAT(guest.warnings, testing::ElementsAre("back in five"));
}

TEST_F(Operator, NewOptionsCountForNewcomersAndPutNobodyOut) {
  Guest& early = visit(add_machine());
  host->set_options({.password = "new"});
  host->set_lobby<Count>({}, {.rooms = {.tick_rate = 30}});
  EXPECT_EQ(visit(add_machine())->why_out().value().reason, Reason::wrong_password);
  EXPECT_EQ(visit(add_machine(), {.room = "other"}, "new")->room().tick_rate, 30);
  EXPECT_TRUE(plays(early));
  EXPECT_EQ(early->room().tick_rate, 20);
}

}  // namespace
}  // namespace internet_test
