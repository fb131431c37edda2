// Who is let in, and what stays secret on the way.
#include "rooms.hpp"
#include "support/forwarding_transport.hpp"
#include "wire/bits.hpp"

namespace server_test {
namespace {

TEST_F(Rooms, PasswordsAreCheckedButATokenNeedsNoRoomPassword) {
  start({.server = {.password = "front door"}});
  expect_out(connect(JoinOptions{}), Reason::wrong_password, "needs a password");
  expect_out(connect(JoinOptions{}, Mode::frame, "back door"), Reason::wrong_password, "wrong password");

  const auto enter = [&](JoinOptions options) -> AnyClient& { return connect(options, Mode::frame, "front door"); };
  const AnyClient& owner = enter({.room_password = "sesame"});
  expect_out(enter({.room_password = "barley"}), Reason::wrong_password, "default/main");
  expect_in(enter({.tokens = owner.tokens()}), "default/main");
  expect_out(owner, Reason::replaced, "token");
}

TEST_F(Rooms, ARefusalSaysThatTheTokenFitsNoSeat) {
  const AnyClient& owner = join({.wishes = {.size = 1}});
  std::vector<std::string> altered = owner.tokens();
  altered.front().back() ^= 1;
  expect_out(join({.tokens = altered}), Reason::room_full, "token fits no seat");
  EXPECT_THAT(join().why_out()->text, ::testing::Not(HasSubstr("token")));
  expect_in(owner, "default/main");
}

// The same name and version as Tally, and a world of another shape.
struct Impostor {
  static constexpr GameId id = Tally::id;
  using Shared = std::array<double, 4>;
  using Profile = int;

  static void step(World<Impostor>& /*world*/, const Frame<Impostor>& /*frame*/) {}
};

TEST(Mismatch, OfTypesUnderOneVersionIsNamedInEachFeed) {
  for (const Mode mode : {Mode::frame, Mode::state}) {
    Match<Tally> match{{.players = 0}};
    const ClientOptions options{.address = to_string(match.server().address()), .mode = mode, .encrypt = false};
    Client<Impostor> client{options, {}, match.network().open()};
    EXPECT_TRUE(match.run_until([&] {
      client.update(match.now());
      return client.why_out().has_value();
    }));
    expect_out(client, Reason::version_mismatch, "without raising its version");
  }
}

TEST(Transports, OneThatGivesTwoLinksTheSameIdIsNamed) {
  struct Stutterer : test_support::ForwardingTransport {
    using ForwardingTransport::ForwardingTransport;
    std::optional<TransportEvent> poll() override {
      if (left-- <= 0) return std::nullopt;
      return TransportEvent{.kind = TransportEvent::Kind::connected, .link = LinkId{1}};
    }
    int left = 2;
  };

  for (const bool encrypt : {false, true}) {
    Server server{{.encrypt = encrypt}, std::make_unique<Stutterer>(MemoryNetwork{}.listen({1, 1}))};
    EXPECT_THAT([&] { server.update({}); }, ::testing::ThrowsMessage<std::logic_error>(HasSubstr("same id")));
  }
}

struct TallyWithItsOwnReferee : Tally {
  static void referee(World<Tally>& world, const Frame<Tally>& /*frame*/) { world.shared.value = 0; }
};

struct TallyWithItsOwnStep : Tally {
  static void step(World<Tally>& world, const Frame<Tally>& /*frame*/) { world.shared.value = 1; }
};

struct TallyWithItsOwnCheck : Tally {
  static bool allows(const World<Tally>& /*world*/, PlayerId /*player*/, const Command& /*command*/) { return false; }
};

struct NextTally : TallyWithItsOwnReferee {
  static constexpr GameId id{"tally", 2};
};

TEST(Secrets, RulesThatClientsLackCannotBeHostedWithTheFrameFeed) {
  Server server{{}, MemoryNetwork{}.listen({1, 1})};
  EXPECT_THAT([&] { server.host(TallyWithItsOwnReferee{}, {}, {.rooms = {.modes = Mode::both}}); },
              ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("Mode::state")));
  EXPECT_THROW(server.host(TallyWithItsOwnStep{}, {}, {.rooms = {.modes = Mode::frame}}), std::invalid_argument);
  server.host(TallyWithItsOwnReferee{}, {}, {.name = "secret"});
  EXPECT_EQ(server.open_room<Tally>("secret/main").listing().modes, Mode::state);
  EXPECT_THROW(server.open_room<Tally>("secret/other", {.options = RoomOptions{.modes = Mode::both}}),
               std::invalid_argument);
  server.host(TallyWithItsOwnCheck{}, {}, {.name = "checked", .rooms = {.modes = Mode::both}});
  server.host(NextTally{}, {}, {.name = "next", .rooms = {.modes = Mode::both}});
  EXPECT_EQ(server.lobbies().size(), 3U);
}

TEST_F(Rooms, NoOptionsOpenAFeedThatTheLobbyForbids) {
  start({.lobby = {.rooms = {.modes = Mode::state}}});
  const auto is_refused = ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("only allows state"));
  EXPECT_THAT([&] { match->server().open_room<Tally>("main", {.options = RoomOptions{.modes = Mode::both}}); },
              is_refused);
  AnyRoom room = match->server().open_room<Tally>("main");
  EXPECT_THAT([&] { room.set_options({.modes = Mode::both}); }, is_refused);
  room.set_options({.size = 2});
  expect_out(join(), Reason::mode_forbidden, "only allows state");
}

TEST_F(Rooms, OwnOptionsLetInNobodyWhomTheLobbyKeepsOut) {
  start({.lobby = {.rooms = {.spectators = 0, .password = "sesame"}}});
  EXPECT_THAT([&] { match->server().open_room<Tally>("main", {.options = RoomOptions{.size = 2}}); },
              ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("no spectators")));
  AnyRoom room = match->server().open_room<Tally>("main", {.options = RoomOptions{.size = 2, .spectators = 0}});
  EXPECT_THROW(room.set_options({}), std::invalid_argument);
  expect_out(join(), Reason::wrong_password, "default/main");
}

TEST_F(Rooms, AProfileOfAnotherGameIsRefusedBeforeItReachesTheRoom) {
  start({.lobby = {.review_joins = true}});
  const AnyClient& guest = join();
  const JoinRequest request = match->server_events().back().request;
  EXPECT_THROW(match->server().admit<Impostor>(request, 40), std::invalid_argument);
  match->server().admit<Tally>(request, {});
  match->run(1s);
  expect_in(guest, "default/main");
}

TEST_F(Rooms, ARelayRoomTakesNoOptionsForStateSync) {
  start({.relay = true});
  join();
  AnyRoom room = match->server().any_room("main").value();
  EXPECT_THROW(room.set_options({.modes = Mode::state}), std::invalid_argument);
  room.set_options({.size = 2});
  EXPECT_EQ(room.options().modes, Mode::frame);
}

struct Stranger {
  static constexpr GameId id{"stranger", 1};
  using Profile = int;
};

TEST_F(Rooms, ARelayRefusesAClientWhoseProfileWouldBeOfAnotherGame) {
  start({.lobby = {.review_joins = true}, .relay = true});
  const AnyClient& guest = join();
  EXPECT_EQ(match->server().admit<Stranger>(match->server_events().back().request, 40), PlayerId{});
  match->run(1s);
  expect_out(guest, Reason::version_mismatch, "stranger");

  join();
  EXPECT_EQ(match->server().admit<Impostor>(match->server_events().back().request, 40), PlayerId{1});
}

TEST_F(Rooms, NewOptionsKeepThePasswordUnlessTheyHaveOne) {
  join({.room_password = "sesame"});
  RoomOptions options = match->room().options();
  options.size = 4;
  match->room().set_options(options);
  expect_out(join(), Reason::wrong_password, "default/main");
  expect_in(join({.room_password = "sesame"}), "default/main");

  options.password = "barley";
  match->room().set_options(options);
  expect_out(join({.room_password = "sesame"}), Reason::wrong_password, "default/main");
  expect_in(join({.room_password = "barley"}), "default/main");

  match->room().set_password("");
  expect_in(join(), "default/main");
}

TEST(Encryption, AWholeMatchShowsNoPasswordTokenOrName) {
  const auto secrets_on_the_wire = [](bool encrypt) {
    Match<Tally> match{{.players = 0, .server = {.password = "front door"}, .encrypt = encrypt}};
    // Text is packed to the bit, so the capture is kept at each of the eight alignments.
    std::array<std::string, 8> capture;
    match.network().set_tap([&](const Datagram& datagram) {
      for (unsigned shift = 0; shift < capture.size(); ++shift) {
        detail::BitReader in{datagram.bytes};
        for (in.read(shift); in.left() >= 8;) capture.at(shift) += static_cast<char>(in.read(8));
      }
      return true;
    });
    ClientOptions options = match.client_options();
    options.mode = Mode::both;
    options.password = "front door";
    options.join = {.names = {"Marigold"}, .room_password = "open sesame"};
    match.add_client(options);
    match.run(2s);
    match.restart(0);
    EXPECT_TRUE(match.settle());

    const std::array<std::string, 4> secrets{"front door", "open sesame", "Marigold", match.client(0).tokens().at(0)};
    return std::ranges::count_if(secrets, [&](const std::string& secret) {
      return std::ranges::any_of(capture, [&](const std::string& text) { return text.find(secret) != text.npos; });
    });
  };
  EXPECT_EQ(secrets_on_the_wire(false), 3) << "all but the server's password, which is only ever proved";
  EXPECT_EQ(secrets_on_the_wire(true), 0);
}

TEST(Encryption, AMismatchOrAWrongPinIsNamed) {
  const auto outcome = [](bool server_encrypts, ClientOptions options) {
    MemoryNetwork network;
    Server server{{.encrypt = server_encrypts}, network.listen(resolve(options.address))};
    server.host(Tally{});
    Client<Tally> client{std::move(options), {}, network.open()};
    for (Time now; now < Time{1s}; now += 5ms) {
      client.update(now);
      server.update(now);
    }
    return client.why_out() ? name_of(client.why_out()->reason) : "playing";
  };
  EXPECT_EQ(outcome(true, {}), "playing");
  EXPECT_EQ(outcome(true, {.encrypt = false}), "untrusted");
  EXPECT_EQ(outcome(false, {}), "untrusted");
  EXPECT_EQ(outcome(true, {.server_key = PublicKey{1}}), "untrusted");
}

}  // namespace
}  // namespace server_test
