// What a script does to a command line when one of its variables is not set, or a flag is mistyped.
#include <gmock/gmock.h>

#include "support/programs.hpp"

namespace {

using namespace test_support;
using testing::HasSubstr;

// Should a slip ever pass, the program stays on loopback and ends by itself.
const Arguments server{program("netcore-server"), "--bind", "127.0.0.1", "--port", "0", "--seconds", "1"};
const Arguments bots{program("walk-bots"), "--connect", "127.0.0.1:1", "--seconds", "1"};

std::string refusal_of(Arguments command, const Arguments& slip) {
  command.insert(command.end(), slip.begin(), slip.end());
  Process process{command};
  EXPECT_EQ(process.wait(), 2) << testing::PrintToString(slip);
  EXPECT_EQ(process.output(), "");
  EXPECT_THAT(process.errors(), testing::Not(HasSubstr("hunter")));
  return process.last_error_line();
}

TEST(Slips, AnEmptyValueNeverMeansOff) {
  for (const std::string flag :
       {"--password", "--password-file", "--data-dir", "--config", "--metrics-port", "--map"}) {
    EXPECT_THAT(refusal_of(server, {flag, ""}), HasSubstr(flag + ": the value is empty"));
  }
  for (const std::string flag : {"--password", "--room-password", "--server-key", "--seat", "--trace", "--record"}) {
    EXPECT_THAT(refusal_of(bots, {flag, ""}), HasSubstr(flag + ": the value is empty"));
  }
}

TEST(Slips, AnAddressOfTheWrongFormIsNamed) {
  EXPECT_THAT(refusal_of({program("netcore-server"), "--port", "0", "--seconds", "1"}, {"--bind", "127.0.0.1:7790"}),
              HasSubstr("names another port"));
  EXPECT_THAT(refusal_of({program("walk-bots"), "--seconds", "1"}, {"--connect", "udp://127.0.0.1:1"}),
              HasSubstr("example.org:7777"));
}

TEST(Slips, AnEmptyVariableOpensNoServer) {
  if (test_support::on_windows) GTEST_SKIP() << "an empty variable is one that is not set";
  for (const Arguments& command : {server, bots}) {
    EXPECT_THAT(refusal_of({"env", "NETCORE_PASSWORD="}, command),
                HasSubstr("NETCORE_PASSWORD: the password is empty"));
  }
}

TEST(Slips, AFlagIsNeverTakenForTheValueOfTheOneBefore) {
  EXPECT_THAT(refusal_of(server, {"--name", "--password=hunter2"}), HasSubstr("--name: the value is missing"));
  EXPECT_THAT(refusal_of(server, {"--password=", "--relay"}), HasSubstr("--password: the value is missing"));
  EXPECT_THAT(refusal_of(server, {"--password", "--no-discovery"}), HasSubstr("--password: the value is missing"));
  EXPECT_THAT(refusal_of(bots, {"--count", "--password=hunter2"}), HasSubstr("--count: the value is missing"));
}

TEST(Slips, AFlagOfAnotherCommandIsNotOfferedAsItsOwnCorrection) {
  EXPECT_THAT(refusal_of({program("netcore-server")}, {"ctl", "--json", "rooms"}), HasSubstr("another command"));
}

TEST(Slips, AMistypedFlagIsNamedWithoutItsValue) {
  for (const Arguments& command : {server, bots}) {
    for (const Arguments& slip : std::vector<Arguments>{{"--pasword", "hunter2"},
                                                        {"--pasword=hunter2"},
                                                        {"--Password", "hunter2"},
                                                        {"-password", "hunter2"},
                                                        {"-password=hunter2"}}) {
      EXPECT_THAT(refusal_of(command, slip), testing::EndsWith("the nearest is --password"));
    }
    for (const char* glued : {"--passwordhunter2", "--password hunter2", "--password:hunter2", "-phunter2"}) {
      EXPECT_THAT(refusal_of(command, {glued}), HasSubstr("unknown flag -"));
    }
    EXPECT_THAT(refusal_of(command, {"--password", "two", "hunters"}), HasSubstr("needs quotes"));
  }
}

}  // namespace
