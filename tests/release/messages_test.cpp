// The recorded match has only the usual messages. This keeps the number and the form of every kind.
#include "wire/messages.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/programs.hpp"
#include "wire/hex.hpp"

namespace release {
namespace {

using namespace netcore;
using namespace netcore::detail;

// A line for each message: the channel, then the bytes in hexadecimal.
template <class Message>
std::string listing(const std::string& channel, const std::vector<Message>& messages) {
  std::set<std::size_t> kinds;
  std::string text;
  for (const Message& message : messages) {
    kinds.insert(message.index());
    text += channel + ' ' + in_hex(encode(message)) + '\n';
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<Message>) << "A kind of " << channel << " message has no example";
  return text;
}

std::string one_of_each_kind() {
  const Bytes bits{std::byte{0xAB}, std::byte{0xCD}};
  const msg::StartFeed start{Feed::state, 2, Base::keyframe, Tick{3}, 4, true};
  const msg::Preferences preferences{PlayerId{5}, true};
  const JoinOptions join{.room = "den", .names = {"ann"}, .tokens = {"seat"}, .room_password = "key", .ticket = "red"};
  const RoomListing den{.name = "den", .players = 2, .size = 3, .spectators = 4, .tick_rate = 5, .locked = true};
  const msg::Welcome welcome{.visit = 2,
                             .listing = den,
                             .run = 3,
                             .tick = Tick{4},
                             .seats = {{.player = PlayerId{5}, .token = "seat", .last_command = 6}},
                             .creator = true,
                             .first_input = Tick{7},
                             .command_size = 8,
                             .commands_per_second = 9};

  const std::vector<ClientMessage> from_client{msg::Hello{},
                                               msg::Login{"gate", "mine", 2, 3},
                                               msg::Join{6, join, {start}, preferences, 7, 8},
                                               msg::Leave{},
                                               start,
                                               msg::StopFeed{Feed::state},
                                               preferences,
                                               msg::Command{2, 3, Tick{4}, bits},
                                               msg::Hash{Tick{2}, 3},
                                               msg::ListLobbies{},
                                               msg::Kick{PlayerId{2}},
                                               msg::SwitchMode{Mode::state},
                                               msg::Live{bits}};
  const std::vector<ServerMessage> from_server{msg::Goodbye{Reason::server_stopped, "bye", 2}, msg::LoggedIn{},
                                               msg::HashesDiffer{Tick{2}}, msg::Live{bits}};
  const std::vector<BulkMessage> history{welcome,
                                         msg::FrameBase{2, msg::FrameBase::Kind::resume, bits, Tick{3}},
                                         msg::Frames{2, Tick{3}, 4, bits},
                                         msg::Snapshot{2, Tick{3}, bits},
                                         msg::Lobbies{{{.name = "hall", .game = "mine", .rooms = {den}}}},
                                         msg::Modes{Mode::frame},
                                         msg::SwitchMode{Mode::state}};
  return listing("client", from_client) + listing("server", from_server) + listing("history", history);
}

TEST(Messages, KeepTheirBytesWithinAVersion) {
  const std::string sample = "tests/release/samples/protocol-" + std::to_string(protocol_version) + "/messages.txt";
  const std::string today = one_of_each_kind();
  EXPECT_EQ(today, test_support::read_file(test_support::source_file(sample)))
      << "A new version keeps this as " << sample << ":\n"
      << today;
}

}  // namespace
}  // namespace release
