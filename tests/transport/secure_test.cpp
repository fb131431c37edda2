// Keys, the handshake and sealed messages.
#include <gtest/gtest.h>

#include "rig.hpp"
#include "security/crypto.hpp"
#include "security/link_cipher.hpp"
#include "security/secure_transport.hpp"
#include "support/programs.hpp"

namespace netcore::test {
namespace {

constexpr std::array channels{Channel::live, Channel::control, Channel::history};
constexpr std::string_view prologue = "netcore 1";

std::string hex(ByteView bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    for (const std::byte half : {byte >> 4, byte & std::byte{15}})
      text += "0123456789abcdef"[std::to_integer<int>(half)];
  }
  return text;
}

Bytes unhex(const std::string& text) {
  Bytes bytes;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    bytes.push_back(static_cast<std::byte>(std::stoi(text.substr(at, 2), nullptr, 16)));
  }
  return bytes;
}

Texts ask_dissononce(test_support::Arguments words) {
  words.insert(words.begin(), {"/usr/bin/python3", test_support::source_file("tests/transport/noise_peer.py")});
  test_support::Process peer{words};
  EXPECT_EQ(peer.wait(), 0) << peer.errors();
  return test_support::lines_of(peer.output());
}

TEST(Crypto, DigestsDependOnKeyPurposeAndMessage) {
  const SecretKey key{1};
  const auto digest = [](const SecretKey& with, std::string_view purpose, std::string_view message) {
    return keyed_digest(with, purpose, view_of(message));
  };
  // From Python's hashlib.blake2b. Saved seat tokens depend on this value.
  EXPECT_EQ(hex(view_of(digest(key, "seat", "one"))), "8cb627c207fbea57e331860b61ce0019");
  EXPECT_NE(digest(key, "seat", "one"), digest(SecretKey{2}, "seat", "one"));
  EXPECT_NE(digest(key, "seat", "one"), digest(key, "seat", "two"));
  EXPECT_NE(digest(key, "seat", "one"), digest(key, "sea", "tone"));
  EXPECT_NE(make_secret_key(), make_secret_key());
}

TEST(Crypto, SecretsAreTheSameOnlyInFull) {
  EXPECT_TRUE(same_secret(unhex("0102"), unhex("0102")));
  EXPECT_TRUE(same_secret({}, {}));
  EXPECT_FALSE(same_secret(unhex("0102"), unhex("0103")));
  EXPECT_FALSE(same_secret(unhex("0102"), unhex("01")));
}

TEST(Noise, OurClientUnderstandsAnIndependentServer) {
  if (test_support::on_windows) GTEST_SKIP() << "the other end is a package of Debian's";
  const SecretKey key = make_secret_key();
  const noise::KeyPair ephemeral{make_secret_key()};
  const Texts lines = ask_dissononce({"server", hex(view_of(key)), hex(noise::request(ephemeral))});

  const noise::Introduction server = noise::finish(view_of(prologue), ephemeral, unhex(lines.at(0))).value();
  EXPECT_EQ(server.handshake.server_key, public_key_of(key));
  LinkCipher cipher{server.keys};
  Bytes buffer(max_reliable_size);
  for (const Channel channel : channels) {
    const Bytes sealed = unhex((channel == Channel::live ? "0000" : "") + lines.at(1 + index_of(channel)));
    EXPECT_EQ(text_of(cipher.open(channel, sealed, buffer).value()), "hello");
  }
}

TEST(Noise, AnIndependentClientUnderstandsOurServer) {
  if (test_support::on_windows) GTEST_SKIP() << "the other end is a package of Debian's";
  const noise::KeyPair identity{make_secret_key()};
  const noise::KeyPair ephemeral{make_secret_key()};
  const noise::Response response = noise::respond(view_of(prologue), identity, noise::request(ephemeral)).value();
  test_support::Arguments words{"client", hex(view_of(ephemeral.secret.bytes)), hex(response.reply)};
  LinkCipher cipher{response.keys};
  Bytes buffer(100);
  for (const Channel channel : channels) {
    words.push_back(hex(cipher.seal(channel, unhex("c0ffee"), buffer).last(3 + noise::tag_size)));
  }
  EXPECT_EQ(ask_dissononce(words),
            (Texts{hex(noise::request(ephemeral)), hex(view_of(identity.public_key)), "c0ffee", "c0ffee", "c0ffee"}));
}

TEST(Noise, AWeakKeyOrAnyChangedByteEndsTheHandshake) {
  const noise::KeyPair identity{SecretKey{1}};
  const noise::KeyPair ephemeral{SecretKey{8}};
  EXPECT_FALSE(noise::respond({}, identity, noise::Request{}));
  const noise::Reply reply = noise::respond({}, identity, noise::request(ephemeral)).value().reply;
  EXPECT_TRUE(noise::finish({}, ephemeral, reply));
  EXPECT_FALSE(noise::finish(view_of(prologue), ephemeral, reply));
  for (std::size_t place = 0; place < reply.size(); ++place) {
    noise::Reply changed = reply;
    changed.at(place) ^= std::byte{0x80};
    EXPECT_FALSE(noise::finish({}, ephemeral, changed)) << place;
  }
}

class Sealed : public testing::Test {
 protected:
  Bytes seal(Channel channel = Channel::live) {
    const ByteView sealed = sender_.seal(channel, view_of(prologue), buffer_);
    return {sealed.begin(), sealed.end()};
  }
  bool opens(const Bytes& sealed, Channel channel = Channel::live) {
    return receiver_.open(channel, sealed, buffer_).has_value();
  }

 private:
  LinkCipher sender_{noise::SessionKeys{}};
  LinkCipher receiver_{noise::SessionKeys{}};
  Bytes buffer_ = Bytes(max_reliable_size);
};

TEST_F(Sealed, ALiveMessageOpensOnceInAnyOrderWithinTheWindow) {
  std::vector<Bytes> sent;
  while (sent.size() <= ReplayWindow::size) sent.push_back(seal());
  for (std::size_t index = sent.size() - 1; index > 0; --index) {
    EXPECT_TRUE(opens(sent[index]));
    EXPECT_FALSE(opens(sent[index]));
  }
  EXPECT_FALSE(opens(sent[0]));
}

TEST_F(Sealed, CountersPassTheirWidthOnTheWireAcrossLongGaps) {
  const Bytes first = seal();
  for (int count = 1; count < 140000; ++count) {
    const Bytes sealed = seal();
    if (count % 20000 != 0 && count != 65535) continue;
    EXPECT_TRUE(opens(sealed)) << count;
    EXPECT_FALSE(opens(first)) << count;
  }
}

TEST_F(Sealed, AChangedCutOrMisplacedMessageDoesNotOpenAndSpoilsNothing) {
  const Bytes sealed = seal();
  for (std::size_t place = 0; place < sealed.size(); ++place) {
    Bytes changed = sealed;
    changed[place] ^= std::byte{0x40};
    EXPECT_FALSE(opens(changed));
    changed.resize(place);
    EXPECT_FALSE(opens(changed));
  }
  EXPECT_TRUE(opens(sealed));

  const Bytes order = seal(Channel::control);
  EXPECT_FALSE(opens(order, Channel::history));
  EXPECT_TRUE(opens(order, Channel::control));
  EXPECT_FALSE(opens(order, Channel::control));
}

/// Both ends encrypt, and the test can also write beneath the client's encryption.
class Secure : public testing::Test, public Rig {
 protected:
  Secure() : Rig(Medium::memory, LinkConditions::even(20ms)), beneath(*client.transport) {
    network.set_tap([this](const Datagram& datagram) {
      wire.push_back(text_of(datagram.bytes));
      return true;
    });
  }

  void encrypt_server(SecureOptions options = {}) {
    server.transport = secure_server(std::move(server.transport), key, options);
  }
  void encrypt_client() { client.transport = secure_client(std::move(client.transport), std::nullopt); }
  void dial() {
    client->connect(target());
    run(1s);
  }

  const SecretKey key = make_secret_key();
  Transport& beneath;
  Texts wire;
};

TEST_F(Secure, TheWireShowsNoSecretAndNoReplyIsLargerThanItsRequest) {
  encrypt(key, public_key_of(key));
  connect();
  for (const Channel channel : channels) client.send(channel, "password");
  run(100ms);
  for (const Channel channel : channels) EXPECT_EQ(server.got(channel), Texts{"password"});
  ASSERT_EQ(wire.size(), 6);
  EXPECT_TRUE(looks_like_handshake(view_of(wire[0])));
  EXPECT_LE(wire[1].size(), wire[0].size());
  for (const std::string& message : wire) EXPECT_EQ(message.find("password"), std::string::npos);
  EXPECT_THROW(client.send(Channel::live, std::string(max_live_size + 1, 'x')), std::length_error);
}

TEST_F(Secure, AlteredAndReplayedLiveMessagesAreDroppedAndCounted) {
  encrypt(key);
  connect();
  client.send(Channel::live, "once");
  step();
  std::string copy = wire.back();
  beneath.send(client.link(), Channel::live, view_of(copy));
  ++copy[0];
  beneath.send(client.link(), Channel::live, view_of(copy));
  client.send(Channel::live, "next");
  run(100ms);
  EXPECT_EQ(server.got(Channel::live), (Texts{"once", "next"}));
  EXPECT_EQ(server->traffic().rejected, 2);
}

TEST_F(Secure, AFalseReliableMessageEndsTheLinkWithNoFault) {
  encrypt(key);
  connect();
  beneath.send(client.link(), Channel::control, view_of(wire.back()));
  run(1s);
  EXPECT_EQ(server.got(Channel::control), Texts{});
  EXPECT_EQ(server->traffic().rejected, 1);
  EXPECT_EQ(server.closings, Texts{""});
  EXPECT_EQ(client.closings, Texts{""});
}

TEST_F(Secure, AMessageThatOvertakesTheHandshakesLastStillArrives) {
  encrypt(key);
  client->connect(target());
  int control_messages = 0;
  network.set_tap(
      [&](const Datagram& datagram) { return datagram.channel != Channel::control || ++control_messages != 3; });
  run_until([&] { return !client.links.empty(); });
  client.send(Channel::history, "early");
  client.send(Channel::control, "hello");
  run(15ms);
  EXPECT_EQ(server.links.size(), 1);
  EXPECT_EQ(server.got(Channel::history), Texts{"early"});
  run(1s);
  EXPECT_EQ(server.got(Channel::control), Texts{"hello"});
}

TEST_F(Secure, AWrongPinIsRefusedWithBothKeys) {
  const PublicKey pin = public_key_of(make_secret_key());
  encrypt(key, pin);
  dial();
  EXPECT_EQ(client.closings, Texts{"wrong key: the server's is " + hex(view_of(public_key_of(key))) +
                                   ", not the pinned key " + hex(view_of(pin))});
  EXPECT_EQ(client.links.size() + server.links.size() + server.closings.size(), 0);
}

TEST_F(Secure, AClientNamesAServerOfAnotherVersionOrWithNoEncryption) {
  encrypt_client();
  for (const char* reply : {"e502", "01"}) {
    dial();
    server->send(server.link(), Channel::control, unhex(reply));
    run(1s);
  }
  EXPECT_EQ(client.closings, (Texts{"the server's encryption has version 2, and this client's has version 1",
                                    "the server does not encrypt, and this client does"}));
}

TEST_F(Secure, AServerTellsItsVersionToAClientOfAnotherOrWithNoEncryption) {
  encrypt_server();
  for (const char* request : {"e502", "0102", ""}) {
    dial();
    client->send(client.link(), Channel::control, unhex(request));
    run(1s);
  }
  EXPECT_EQ(client.got(Channel::control), Texts(3, text_of(unhex("e501"))));
  EXPECT_EQ(client.closings.size(), 3);
  EXPECT_EQ(server.links.size() + server.closings.size(), 0);
}

TEST_F(Secure, AServerEndsAHandshakeThatNeverComes) {
  encrypt_server({.handshake_timeout = 2s});
  dial();
  EXPECT_EQ(client.closings.size(), 0);
  run(2s);
  EXPECT_EQ(client.closings.size(), 1);
  EXPECT_EQ(server->traffic().rejected, 1);
}

TEST_F(Secure, AClientEndsAHandshakeThatIsNeverAnswered) {
  encrypt_client();
  dial();
  run(SecureOptions{}.handshake_timeout);
  EXPECT_EQ(client.closings, Texts{""});
}

TEST_F(Secure, OneAddressGetsOnlySoManyHandshakesASecond) {
  encrypt_server({.handshakes_per_second = 2});
  encrypt_client();
  for (int attempt = 0; attempt < 4; ++attempt) client->connect(target());
  dial();
  EXPECT_EQ(server.links.size(), 2);
  EXPECT_EQ(client.closings, Texts(3, ""));
  connect();
}

}  // namespace
}  // namespace netcore::test
