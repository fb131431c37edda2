#include "internet.hpp"
#include "rendezvous/rendezvous_wire.hpp"

namespace internet_test {
namespace {

namespace rv = detail::rv;
using detail::encode;

class JoinCodes : public Internet {
 protected:
  void SetUp() override { start_rendezvous(); }

  Host& host_behind(Nat nat, ServerOptions options = {}) {
    options.rendezvous = rendezvous_name;
    Host& host = start(add_host(add_machine(nat), std::move(options)));
    EXPECT_TRUE(run_until([&] { return !host->join_code().empty(); }));
    return host;
  }

  Guest& guest_behind(Nat nat, const std::string& code) {
    return add_guest(add_machine(nat), {.rendezvous = rendezvous_name, .code = code});
  }

  std::string refusal_of(Guest& guest) {
    run_until([&] { return guest->why_out().has_value(); });
    return guest->why_out() ? guest->why_out()->text : "";
  }
};

// Someone who writes their own datagrams.
struct Stranger {
  explicit Stranger(Internet& on) : internet{on}, socket{on.socket_on(on.add_machine())} {}

  std::vector<Bytes> say(ByteView datagram) {
    socket->update(internet.now);
    socket->send({Internet::rendezvous_address}, datagram);
    internet.run(300ms);
    socket->update(internet.now);
    std::vector<Bytes> answers;
    while (const auto answer = socket->receive()) answers.emplace_back(answer->bytes.begin(), answer->bytes.end());
    return answers;
  }

  std::optional<rv::Body> ask(const rv::Body& request) {
    const std::vector<Bytes> answers = say(encode(rv::Message{1, cookie, request}));
    if (answers.empty()) return std::nullopt;
    rv::Body answer = detail::decode_rendezvous(answers.front()).value().body;
    if (!std::holds_alternative<rv::NewCookie>(answer)) return answer;
    cookie = std::get<rv::NewCookie>(answer).cookie;
    return ask(request);
  }

  Internet& internet;
  std::shared_ptr<DatagramSocket> socket;
  detail::Cookie cookie{};
};

TEST(JoinCode, IsReadHoweverItWasTyped) {
  for (const char* typed :
       {"K7QM1-XHD40", "k7qm1xhd40", " k7 qm l-xhd 4o\r\n", "K7QMI\u2013XHD4O", "K7QM1\u00A0XHD40"}) {
    EXPECT_EQ(parse_join_code(typed), "K7QM1-XHD40") << typed;
  }
  EXPECT_THAT([] { parse_join_code("K7QM1-XHD4"); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr("not 9")));
  EXPECT_THAT([] { parse_join_code("K7QM1-XHD4\x1b"); },
              testing::ThrowsMessage<std::invalid_argument>(HasSubstr("\\x1b")));
}

TEST_F(JoinCodes, ThePathIsDirectWhereverThereIsOne) {
  for (const auto& [hosts_nat, guests_nat, tunnelled] : {std::tuple{Nat::ordinary, Nat::ordinary, false},
                                                         {Nat::none, Nat::random_ports, false},
                                                         {Nat::random_ports, Nat::none, false},
                                                         {Nat::ordinary, Nat::random_ports, true},
                                                         {Nat::random_ports, Nat::random_ports, true}}) {
    Host& host = host_behind(hosts_nat);
    Guest& guest = guest_behind(guests_nat, host->join_code());
    ASSERT_TRUE(plays(guest, 3s));
    EXPECT_EQ(guest->stats().tunnelled, tunnelled);
    EXPECT_EQ(host->players().at(0).address->host, guest.machine->host) << "limits and bans go by this";
  }
}

TEST_F(JoinCodes, ATunnelCarriesTheLargestDatagrams) {
  Host& host = host_behind(Nat::random_ports, {.limits = {.command_size = max_command_size}});
  Guest& guest = add_guest(add_machine(Nat::random_ports), {.join = JoinOptions{.ticket = std::string(9000, 'x')},
                                                            .rendezvous = rendezvous_name,
                                                            .code = host->join_code()});
  EXPECT_TRUE(plays(guest));
  EXPECT_EQ(rendezvous->stats().rejected, 0);
}

TEST_F(JoinCodes, AMatchSurvivesANatThatChangesItsPort) {
  for (const Nat nat : {Nat::ordinary, Nat::random_ports}) {
    Host& host = host_behind(nat);
    Guest& guest = guest_behind(nat, host->join_code());
    guest.counts = true;
    for (Machine* machine : {guest.machine, host.machine}) {
      ASSERT_TRUE(plays(guest));
      run(3s);
      ++machine->generation;
      run(1500ms);
    }
    ASSERT_TRUE(plays(guest));
    guest.counts = false;
    run(2s);
    EXPECT_EQ(guest->player(), PlayerId{1});
    expect_whole(guest, host);
  }
}

TEST_F(JoinCodes, ADirectMatchOutlivesTheRendezvousServerAndTheCodeItsRestart) {
  Host& host = host_behind(Nat::ordinary);
  const std::string code = host->join_code();
  Guest& guest = guest_behind(Nat::ordinary, code);
  ASSERT_TRUE(plays(guest));
  rendezvous.reset();
  run(40s);
  EXPECT_EQ(guest->stats().reconnects, 0);
  guest.machine->cut = true;
  run(3s);
  guest.machine->cut = false;
  EXPECT_TRUE(plays(guest));
  EXPECT_THAT(host.texts(Kind::warning), testing::ElementsAre(HasSubstr("no answer from the rendezvous server")));

  start_rendezvous();
  run(3s);
  EXPECT_TRUE(plays(guest_behind(Nat::ordinary, code)));
}

TEST_F(JoinCodes, AWrongOrExpiredCodeSaysSo) {
  EXPECT_EQ(refusal_of(guest_behind(Nat::none, "aaaaa bbbbb")),
            "no game has the code AAAAA-BBBBB: it is wrong, or has expired");
  Host& stopped = host_behind(Nat::ordinary);
  Host& crashed = host_behind(Nat::ordinary);
  const std::array codes{stopped->join_code(), crashed->join_code()};
  stopped->stop();
  crashed.server.reset();
  run(200ms);
  EXPECT_THAT(refusal_of(guest_behind(Nat::none, codes[0])), HasSubstr("has expired"));
  EXPECT_THAT(refusal_of(guest_behind(Nat::none, codes[1])), HasSubstr("no answer from the host of"));
  run(30s);
  EXPECT_THAT(refusal_of(guest_behind(Nat::none, codes[1])), HasSubstr("has expired"));
  rendezvous.reset();
  EXPECT_THAT(refusal_of(guest_behind(Nat::none, codes[1])), HasSubstr("no answer from the rendezvous server"));
}

TEST_F(JoinCodes, GuessingIsLimitedAndThenNoCodeWorks) {
  Host& host = host_behind(Nat::none);
  const auto why = [](const std::optional<rv::Body>& answer) { return std::get<rv::Refused>(answer.value()).why; };
  Stranger guesser{*this};
  for (std::uint64_t guess = 1; guess <= 10; ++guess) {
    EXPECT_EQ(why(guesser.ask(rv::Lookup{detail::JoinCode{guess}})), rv::Refused::Why::unknown_code);
  }
  const rv::Lookup right{detail::read_join_code(host->join_code())};
  EXPECT_EQ(why(guesser.ask(rv::Lookup{detail::JoinCode{11}})), rv::Refused::Why::too_many_guesses);
  EXPECT_EQ(why(guesser.ask(right)), rv::Refused::Why::too_many_guesses);
  EXPECT_TRUE(plays(guest_behind(Nat::none, host->join_code()))) << "others are not held up";
  run(6s);
  EXPECT_TRUE(std::holds_alternative<rv::Found>(guesser.ask(right).value()));
}

TEST_F(JoinCodes, AnAddressThatIsNotProvedGetsNoMoreThanItSent) {
  Host& host = host_behind(Nat::none, {.name = std::string(90, 'n'), .listed = true});
  Stranger forger{*this};
  std::vector<Bytes> requests;
  for (const rv::Body& body :
       std::vector<rv::Body>{rv::List{}, rv::Lookup{.game = "count"}, rv::Accept{}, rv::Unregister{},
                             rv::Lookup{detail::read_join_code(host->join_code())}}) {
    requests.push_back(encode(rv::Message{.body = body}));
  }
  requests.push_back(requests.front());
  requests.back()[4] = std::byte{99};
  for (const Bytes& request : requests) {
    const std::vector<Bytes> answers = forger.say(request);
    ASSERT_EQ(answers.size(), 1);
    EXPECT_LE(answers.front().size(), request.size());
  }
  EXPECT_EQ(rendezvous->stats().tunnels, 0);
}

TEST_F(JoinCodes, ATunnelNeedsBothEndsAndIsCapped) {
  start_rendezvous({.tunnel_bytes_per_second = 10'000});
  const detail::CodeOwnership owner{make_secret_key()};
  Stranger host{*this};
  Stranger guest{*this};
  Stranger third{*this};
  host.ask(rv::List{});
  host.ask(rv::Register{owner.certify({}), sign(owner.seed, detail::proved_part(host.cookie, 1))});
  const auto tunnel = std::get<rv::Found>(guest.ask(rv::Lookup{owner.certify({}).code()}).value()).tunnel.value();
  Bytes datagram;
  put_in_tunnel(tunnel, Bytes(968), datagram);

  guest.say(datagram);
  third.ask(rv::Accept{tunnel});
  guest.say(datagram);
  EXPECT_EQ(rendezvous->stats().tunnelled_bytes, 0) << "the host has not asked";
  host.say(encode(rv::Message{1, host.cookie, rv::Accept{tunnel}}));
  third.say(datagram);
  EXPECT_EQ(rendezvous->stats().tunnelled_bytes, 0);
  for (int sent = 1; sent < 100; ++sent) guest.socket->send({rendezvous_address}, datagram);
  guest.say(datagram);
  EXPECT_THAT(rendezvous->stats().tunnelled_bytes / datagram.size(), testing::AllOf(testing::Ge(10), testing::Le(20)));
}

TEST_F(JoinCodes, NobodyElseCanTakeACodeOrStandInForItsHost) {
  Host& host = host_behind(Nat::none);
  Stranger thief{*this};
  const detail::JoinCode code = detail::read_join_code(host->join_code());
  const detail::HostCertificate genuine = std::get<rv::Found>(thief.ask(rv::Lookup{code}).value()).certificate;
  EXPECT_FALSE(thief.ask(rv::Register{genuine}));
  thief.ask(rv::Unregister{code});
  EXPECT_TRUE(plays(guest_behind(Nat::none, host->join_code())));

  // A rendezvous server that lies.
  rendezvous.reset();
  const std::shared_ptr<DatagramSocket> liar = network.socket(rendezvous_address);
  detail::HostCertificate altered = genuine;
  altered.server_key = public_key_of(make_secret_key());
  for (const auto& certificate : {altered, detail::CodeOwnership{make_secret_key()}.certify(altered.server_key)}) {
    Guest& guest = guest_behind(Nat::none, host->join_code());
    run_until([&] {
      liar->update(now);
      while (const auto asked = liar->receive()) {
        liar->send(asked->path,
                   encode(rv::Message{detail::decode_rendezvous(asked->bytes)->nonce, {}, rv::Found{certificate}}));
      }
      return guest->why_out().has_value();
    });
    EXPECT_THAT(refusal_of(guest), HasSubstr("does not hold the code"));
  }
}

TEST_F(JoinCodes, AnyGameIsTheFullestListedOneWithAFreeSeat) {
  EXPECT_EQ(refusal_of(guest_behind(Nat::none, "any")), "no listed game has a free seat");
  host_behind(Nat::none);
  host_behind(Nat::none, {.password = "x", .listed = true});
  EXPECT_EQ(refusal_of(guest_behind(Nat::none, "any")), "no listed game has a free seat");

  Host& empty = host_behind(Nat::none, {.listed = true});
  Host& small = host_behind(Nat::ordinary, {.limits = {.players = 2}, .listed = true});
  ASSERT_TRUE(plays(guest_behind(Nat::none, small->join_code())));
  for (int more = 0; more < 2; ++more) {
    run(2s);
    ASSERT_TRUE(plays(guest_behind(Nat::none, "any")));
  }
  EXPECT_EQ(small->stats().players, 2);
  EXPECT_EQ(empty->stats().players, 1);
}

TEST_F(JoinCodes, AnyGameGoesByTheSeatsOfOpenRooms) {
  Host& host = host_behind(Nat::none, {.listed = true});
  ASSERT_TRUE(plays(guest_behind(Nat::none, host->join_code())));
  RoomOptions options = host->any_room("main")->options();
  options.size = 1;
  host->any_room("main")->set_options(options);
  run(2s);
  EXPECT_EQ(refusal_of(guest_behind(Nat::none, " ANY ")), "no listed game has a free seat");

  ASSERT_TRUE(plays(add_guest(add_machine(), {.address = host.address(), .join = JoinOptions{.room = "other"}})));
  run(2s);
  Guest& stranger = guest_behind(Nat::none, "any");
  ASSERT_TRUE(plays(stranger));
  EXPECT_EQ(stranger->room().name, "default/other");
}

TEST_F(JoinCodes, EachPlayerOnACouchCountsInAListing) {
  Host& host = host_behind(Nat::none, {.limits = {.players = 2}, .listed = true});
  ASSERT_TRUE(plays(add_guest(add_machine(), {.address = host.address(), .join = JoinOptions{.names = {"a", "b"}}})));
  run(11s);  // A host whose guests came by address reports every ten seconds.
  EXPECT_EQ(refusal_of(guest_behind(Nat::none, "any")), "no listed game has a free seat");
}

TEST_F(JoinCodes, AServerThatKeepsItsKeyKeepsItsCodeAndItsGuests) {
  Host& host = host_behind(Nat::ordinary, {.data_dir = folders.emplace_back().path()});
  const std::string code = host->join_code();
  Guest& guest = guest_behind(Nat::ordinary, code);
  ASSERT_TRUE(plays(guest));
  host->stop();
  run(2s);
  start(host);
  EXPECT_TRUE(plays(guest));
  EXPECT_EQ(host->join_code(), code);
  EXPECT_EQ(guest->player(), PlayerId{1});
}

}  // namespace
}  // namespace internet_test
