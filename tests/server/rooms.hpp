// A server with a very small game, and clients that ask it for things.
#pragma once

#include <gmock/gmock.h>

#include "netcore/testing/match.hpp"

namespace server_test {

using namespace netcore;
using namespace netcore::testing;
using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Open = JoinOptions::Open;

// Adds up what everyone holds.
struct Tally {
  static constexpr GameId id{"tally", 1};

  struct Number {
    std::int64_t value = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(value);
    }
  };
  using Input = Number;
  using Shared = Number;
  using Command = std::string;

  static void step(World<Tally>& world, const Frame<Tally>& frame) {
    for (const Player& player : world.players()) world.shared.value += frame.input(player.id).value;
  }

  static void referee(World<Tally>& world, const Frame<Tally>& frame) {
    for (const auto& order : frame.commands()) {
      if (order.command == "throw") throw std::runtime_error{"out of dice"};
      if (order.command == "close") world.set_joinable(false);
      if (order.command == "finish") world.finish();
    }
  }
};

class Rooms : public ::testing::Test {
 public:
  void start(MatchOptions options = {}) {
    options.players = 0;
    options.link = LinkConditions::even(40ms);
    match.emplace(std::move(options));
  }

  Client<Tally>& connect(std::optional<JoinOptions> join, Mode mode = Mode::frame, std::string password = {}) {
    if (!match) start();
    ClientOptions options = match->client_options();
    options.join = std::move(join);
    options.mode = mode;
    options.password = std::move(password);
    Client<Tally>& client = match->client(match->add_client(options));
    match->run(700ms);
    return client;
  }

  Client<Tally>& join(JoinOptions options = {}, Mode mode = Mode::frame) { return connect(std::move(options), mode); }

  std::optional<Match<Tally>> match;
};

inline void expect_in(const AnyClient& client, const std::string& room) {
  EXPECT_EQ(client.status(), Status::playing) << (client.why_out() ? client.why_out()->text : "");
  EXPECT_EQ(client.room().name, room);
}

inline void expect_out(const AnyClient& client, Reason reason, const std::string& text) {
  ASSERT_TRUE(client.why_out()) << "expected: " << text;
  EXPECT_EQ(name_of(client.why_out()->reason), name_of(reason));
  EXPECT_THAT(client.why_out()->text, HasSubstr(text));
}

}  // namespace server_test

extern template netcore::CompiledRules netcore::make_rules(server_test::Tally);
