// A false server answers in the true one's place. It holds the link's keys, so it reads all that a client sends.
#include "netcore/text.hpp"
#include "rooms.hpp"
#include "security/crypto.hpp"
#include "security/password.hpp"
#include "security/secure_transport.hpp"
#include "support/files.hpp"
#include "transport/raw_bytes.hpp"
#include "wire/bits.hpp"
#include "wire/messages.hpp"

namespace server_test {
namespace {

using namespace netcore::detail;

constexpr Address true_address{0x0a000001, default_port};
constexpr Address false_address{0x0a000002, default_port};

// Records what it is sent, and answers as it is told to.
struct FalseServer {
  FalseServer(MemoryNetwork& network, Address address)
      : transport{secure_server(network.listen(address), make_secret_key())} {}

  void update(Time now) {
    transport->update(now);
    while (const auto event = transport->poll()) {
      if (event->kind != TransportEvent::Kind::received || event->channel != Channel::control) continue;
      link = event->link;
      heard.push_back(decode_client_message(event->data));
      if (answer) answer(heard.back());
    }
    transport->flush();
  }

  void say(const ServerMessage& message) const { transport->send(link, Channel::control, encode(message)); }

  [[nodiscard]] PasswordReply guess(PasswordFor purpose, const std::string& password,
                                    const PasswordShare& share) const {
    return answer_password_share(purpose, password_key(password), share, view_of(transport->handshake(link)->hash))
        ->reply;
  }

  template <class Kind>
  [[nodiscard]] auto count() const {
    return std::ranges::count_if(heard, [](const auto& message) { return std::holds_alternative<Kind>(message); });
  }

  // Text is packed to the bit, so it is looked for at each of the eight alignments.
  [[nodiscard]] bool has_heard(const std::string& text) const {
    for (const ClientMessage& message : heard) {
      const Bytes bytes = encode(message);
      for (unsigned shift = 0; shift < 8; ++shift) {
        std::string aligned;
        BitReader in{bytes};
        for (in.read(shift); in.left() >= 8;) aligned += static_cast<char>(in.read(8));
        if (aligned.find(text) != std::string::npos) return true;
      }
    }
    return false;
  }

  std::unique_ptr<SecureLayer> transport;
  LinkId link{};
  std::vector<ClientMessage> heard;
  std::function<void(const ClientMessage&)> answer;
};

class Impostors : public ::testing::Test {
 protected:
  void start(ServerOptions options = {}, LobbyOptions lobby = {}) {
    server.reset();
    server.emplace(std::move(options), network.listen(true_address));
    server->host(Tally{}, {}, std::move(lobby));
  }

  Client<Tally>& connect(ClientOptions options, Address address = true_address) {
    if (options.address == ClientOptions{}.address) options.address = to_string(address);
    clients.emplace_back(std::move(options), Tally{}, network.open(LinkConditions::even(20ms)));
    run(1s);
    return clients.back();
  }

  void run(Duration duration, const std::function<void()>& also = {}) {
    for (const Time end = time + duration; time < end; time += 5ms) {
      for (Client<Tally>& client : clients) client.update(time);
      if (impostor) impostor->update(time);
      if (also) also();
      if (!server) continue;
      server->update(time);
      while (const auto event = server->poll()) {
        if (event->kind != ServerEvent::Kind::join_requested) continue;
        tickets.push_back(event->text);
        server->admit(event->request);
      }
    }
  }

  // Sends the true server what the impostor recorded, on a link of the impostor's own. Returns the refusal.
  std::optional<msg::Goodbye> replay(const std::vector<ClientMessage>& messages) {
    const auto transport = secure_client(network.open(), std::nullopt);
    std::optional<msg::Goodbye> refusal;
    transport->connect(true_address);
    run(1s, [&] {
      transport->update(time);
      while (const auto event = transport->poll()) {
        if (event->kind == TransportEvent::Kind::connected) {
          for (const ClientMessage& message : messages) transport->send(event->link, Channel::control, encode(message));
        } else if (event->kind == TransportEvent::Kind::received && event->channel == Channel::control) {
          const ServerMessage answer = decode_server_message(event->data);
          if (const auto* goodbye = std::get_if<msg::Goodbye>(&answer)) refusal = *goodbye;
        }
      }
      transport->flush();
    });
    return refusal;
  }

  // It claims to need no password, so that the client goes on to join.
  void let_impostor_welcome_all() {
    impostor.emplace(network, false_address).answer = [this](const ClientMessage& message) {
      if (std::holds_alternative<msg::Login>(message)) impostor->say(msg::LoggedIn{});
    };
  }

  MemoryNetwork network;
  Time time{1h};
  std::optional<Server> server;
  std::optional<FalseServer> impostor;
  std::deque<Client<Tally>> clients;
  std::vector<std::string> tickets;
};

TEST_F(Impostors, AllThatADefaultClientSendsOpensNeitherTheServerNorASeat) {
  for (const std::string password : {"front door", ""}) {
    SCOPED_TRACE(password);
    clients.clear();
    start({.password = password}, {.rooms = {.password = "open sesame"}, .review_joins = true});
    JoinOptions join{.room_password = "open sesame", .ticket = "my account"};
    const AnyClient& player = connect({.join = join, .password = password});
    expect_in(player, "default/main");
    join.tokens = player.tokens();

    let_impostor_welcome_all();
    connect({.join = join, .password = password}, false_address);
    ASSERT_EQ(impostor->count<msg::Join>(), 1);
    EXPECT_TRUE(impostor->has_heard("main"));
    for (const std::string& secret :
         {std::string{"front door"}, join.room_password, join.ticket, join.tokens[0].substr(4)}) {
      EXPECT_FALSE(impostor->has_heard(secret)) << secret;
    }

    std::vector<ClientMessage> recorded = impostor->heard;
    if (!password.empty()) recorded.insert(recorded.begin() + 2, msg::PasswordProof{});
    const msg::Goodbye refusal = replay(recorded).value();
    EXPECT_THAT(refusal.text, HasSubstr(password.empty() ? "forged proof" : "wrong password"));
    expect_in(player, "default/main");
    EXPECT_EQ(std::tuple(player.stats().reconnects, server->stats().seats), std::tuple(0U, 1));
  }
}

TEST_F(Impostors, ARightGuessOnOneLinkIsNoProofOnAnother) {
  start({.password = "front door"});
  impostor.emplace(network, false_address).answer = [this](const ClientMessage& message) {
    if (const auto* login = std::get_if<msg::Login>(&message)) {
      impostor->say(msg::PasswordChallenge{impostor->guess(PasswordFor::server, "front door", *login->password)});
    }
  };
  connect({.password = "front door"}, false_address);
  ASSERT_EQ(impostor->count<msg::Join>(), 1);
  EXPECT_EQ(replay(impostor->heard).value().reason, Reason::wrong_password);
}

TEST_F(Impostors, GetOneGuessAtTheServersPasswordWhateverTheyDoNext) {
  using Next = std::function<void()>;
  for (const auto& [next, reason, text] :
       {std::tuple{Next{[] {}}, Reason::wrong_password, "wrong password"},
        {[this] { impostor->transport->close(impostor->link); }, Reason::wrong_password, "wrong password"},
        {[this] { impostor->say(msg::LoggedIn{}); }, Reason::untrusted, "forged proof"}}) {
    impostor.emplace(network, false_address).answer = [this, then = next](const ClientMessage& message) {
      const auto* login = std::get_if<msg::Login>(&message);
      if (!login) return;
      for (const char* guess : {"123456", "front door"}) {
        impostor->say(msg::PasswordChallenge{impostor->guess(PasswordFor::server, guess, *login->password)});
      }
      then();
    };
    const AnyClient& client = connect({.password = "front door"}, false_address);
    run(10s);
    expect_out(client, reason, text);
    EXPECT_EQ(std::tuple(impostor->count<msg::Login>(), impostor->count<msg::Join>()), std::tuple(1, 0));
  }
}

TEST_F(Impostors, GetOneGuessAtARoomsPassword) {
  int guesses = 0;
  impostor.emplace(network, false_address).answer = [&](const ClientMessage& message) {
    if (std::holds_alternative<msg::Login>(message)) impostor->say(msg::LoggedIn{});
    const auto* join = std::get_if<msg::Join>(&message);
    if (!join || !join->room_password_withheld) return;
    const char* guess = ++guesses == 1 ? "barley" : "sesame";
    impostor->say(msg::RoomPasswordRequest{join->visit,
                                           impostor->guess(PasswordFor::room, guess, *join->room_password_withheld)});
  };
  connect({.join = JoinOptions{.room_password = "sesame"}}, false_address);
  run(10s);
  EXPECT_GT(impostor->count<msg::Login>(), 1) << "the client dials again, as the impostor falls silent";
  EXPECT_EQ(guesses, 1);
  EXPECT_FALSE(impostor->has_heard("sesame"));
}

TEST_F(Impostors, ThatTakeOverInMidMatchAreToldNothingAndTheSeatWaits) {
  const test_support::TempDir data;
  start({.data_dir = data.path()});
  Client<Tally>& player = connect({});
  const PlayerId seat = player.player();
  server.reset();
  impostor.emplace(network, true_address);
  run(3s);
  expect_out(player, Reason::untrusted, "key has changed");
  EXPECT_TRUE(impostor->heard.empty());

  impostor.reset();
  start({.data_dir = data.path()});
  player.rejoin();
  run(1s);
  expect_in(player, "default/main");
  EXPECT_EQ(player.player(), seat);
}

TEST_F(Impostors, ANewJoinTakesANewKey) {
  start();
  Client<Tally>& player = connect({});
  start();
  run(3s);
  expect_out(player, Reason::untrusted, "key has changed");
  player.join({});
  run(1s);
  expect_in(player, "default/main");
}

TEST_F(Impostors, ATicketWaitsForAnInviteOrAPassword) {
  const JoinOptions join{.ticket = "my account"};
  start({}, {.review_joins = true});
  expect_out(connect({.join = join}), Reason::untrusted, "invite");
  expect_out(connect({.join = join, .password = "one that it cannot prove"}), Reason::untrusted, "invite");
  EXPECT_TRUE(tickets.empty());
  expect_in(connect({.address = to_string(server->invite()), .join = join}), "default/main");

  clients.clear();
  start({.password = "front door"}, {.review_joins = true});
  expect_in(connect({.join = join, .password = "front door"}), "default/main");
  EXPECT_THAT(tickets, ::testing::ElementsAre("my account", "my account"));

  clients.clear();
  start();
  expect_in(connect({.join = join}), "default/main");
}

TEST_F(Impostors, ARoomIsLockedOnlyOnAProvedServerAndThenOpensForAnyoneWithItsPassword) {
  const test_support::TempDir data;
  start({.data_dir = data.path()});
  const JoinOptions join{.room_password = "sesame"};
  expect_out(connect({.join = join}), Reason::untrusted, "invite");
  expect_in(connect({.address = to_string(server->invite()), .join = join}), "default/main");

  start({.data_dir = data.path()});
  expect_in(connect({.join = join}), "default/main");
  expect_out(connect({.join = JoinOptions{.room_password = "barley"}}), Reason::wrong_password, "default/main");
  EXPECT_EQ(server->stats().refusals[Reason::wrong_password], 1U);
}

TEST_F(Impostors, AWrongKeyAndAWrongPasswordAreNamed) {
  start({.password = "front door"});
  Invite invite = server->invite();
  expect_out(connect({.address = to_string(invite), .password = "back door"}), Reason::wrong_password,
             "wrong password");
  EXPECT_EQ(server->stats().refusals[Reason::wrong_password], 1U);
  invite.key->back() ^= 1U;
  expect_out(connect({.address = to_string(invite), .password = "front door"}), Reason::untrusted, "wrong key");
}

TEST_F(Impostors, AnInviteNamesThePublicAddress) {
  start({.public_address = "example.org:9000"});
  EXPECT_EQ(server->invite(), (Invite{"example.org:9000", server->public_key()}));
}

TEST_F(Impostors, AGuessCountsEvenIfItsClientLeavesAtOnce) {
  start({.password = "front door"});
  replay({msg::Hello{},
          msg::Login{.game = "tally", .password = start_password_exchange(PasswordFor::server, "x", {}).share()}});
  run(6s);
  EXPECT_EQ(server->stats().refusals[Reason::wrong_password], 1U);
  EXPECT_THAT(replay({msg::Hello{}, msg::Login{.game = "tally", .password = PasswordShare{}}})->text,
              HasSubstr("forged"));
}

TEST(Invites, ReadAsTheyWereWrittenAndPasted) {
  const Invite invite{"[::1]:7777", PublicKey{0xab, 1}};
  const std::string text = to_string(invite);
  EXPECT_EQ(parse_invite(text), invite);
  EXPECT_EQ(parse_invite(text + " \r\n"), invite);
  EXPECT_EQ(parse_invite("[::1]:7777/AB" + text.substr(13)), invite);
  EXPECT_EQ(parse_invite("host"), Invite{"host"});
  for (const std::string& damaged : {text.substr(0, text.size() - 2), text + "00", text + "x", std::string{"host/"}}) {
    EXPECT_THAT([&] { parse_invite(damaged); }, ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("64 hex")));
  }
}

TEST(Greetings, KeepTheirBytesInEveryVersionSoThatAMismatchCanBeExplained) {
  EXPECT_EQ(to_hex(encode(ClientMessage{msg::Hello{1}})), "0300");
  EXPECT_EQ(to_hex(encode(ServerMessage{msg::Goodbye{Reason::server_stopped, "bye", 2}})), "295c2cafac01");
}

}  // namespace
}  // namespace server_test
