// Who is let in, and what stays secret on the way.
#include "rooms.hpp"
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

// The same name and version as Tally, and a world of another shape.
struct Impostor {
  static constexpr GameId id = Tally::id;
  using Shared = std::array<double, 4>;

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
  EXPECT_EQ(secrets_on_the_wire(false), 4);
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
