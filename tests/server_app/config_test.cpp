#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server_app/config_file.hpp"
#include "server_app/settings.hpp"
#include "support/programs.hpp"
#include "tools/server/walk_server.hpp"

namespace server_app {
namespace {

using namespace netcore::server_app;
using namespace std::chrono_literals;
using netcore::Mode;
using testing::ElementsAre;
using testing::HasSubstr;

class ServerConfig : public testing::Test {
 protected:
  Config load(std::string_view toml, const Flags& flags = {}) const {
    return load_config(program, folder.write("server.toml", toml), flags);
  }

  std::string fault_in(std::string_view toml, const Flags& flags = {}) const {
    try {
      lobbies_to_host(load(toml, flags));
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "no fault";
  }

  AnyProgram program{walk::server_program()};
  test_support::TempDir folder;
};

walk::Walk::Settings walk_in(const LobbyConfig& lobby) { return std::any_cast<walk::Walk::Settings>(lobby.settings); }

std::string repeated(int times, const std::function<std::string(const std::string& number)>& piece) {
  std::string all;
  for (int time = 0; time < times; ++time) all += piece(std::to_string(time));
  return all;
}

std::string with_line_ends(std::string_view text, std::string_view end) {
  std::string result;
  for (const std::string& line : test_support::lines_of(text)) result.append(line).append(end);
  return result;
}

TEST_F(ServerConfig, DefaultsAreThoseOfTheManual) {
  const Config config = load_config(program, {});
  EXPECT_EQ(config.server.bind, "::");
  EXPECT_EQ(config.server.port, 7777);
  EXPECT_EQ(config.server.limits.players, 256);
  EXPECT_TRUE(config.server.encrypt);
  EXPECT_FALSE(config.agones);
  EXPECT_FALSE(config.metrics_port);
  EXPECT_EQ(config.metrics_bind, "127.0.0.1");

  const auto lobbies = lobbies_to_host(config);
  ASSERT_EQ(lobbies.size(), 1U);
  EXPECT_EQ(lobbies[0].options.rooms.tick_rate, 20);
  EXPECT_EQ(lobbies[0].options.rooms.size, 32);
  EXPECT_EQ(lobbies[0].options.rooms.modes, Mode::both);
  EXPECT_EQ(walk_in(lobbies[0]).sight, 12);
}

TEST_F(ServerConfig, APartOfALongKeyLeadsToThatKey) {
  EXPECT_THAT(fault_in("[limits]\nsilence = 9"), HasSubstr(R"(nearest valid key is "silence_timeout")"));
  EXPECT_THAT(fault_in("expiry = 9"), HasSubstr("_expiry"));
}

TEST_F(ServerConfig, OfANewerVersionIsRefusedAsSuch) {
  EXPECT_EQ(fault_in("Version = 1"), "no fault");
  EXPECT_THAT(fault_in("a_new_key = 1\nversion = 2"), HasSubstr("line 2: version: this server reads only version 1"));
  EXPECT_THAT(fault_in("version = '1'"), HasSubstr("line 1: version must be a whole number, with no quotes"));
  EXPECT_THAT(fault_in("version = 1.0"), HasSubstr("line 1: version must be a whole number"));
  EXPECT_THAT(fault_in("[limits]\nversion = 1"), HasSubstr("above the first table"));
}

TEST_F(ServerConfig, IsDiscoverableUnlessOnLoopbackOrTurnedOff) {
  EXPECT_TRUE(server_options(load("")).discoverable);
  EXPECT_FALSE(server_options(load("bind = '127.0.0.1'")).discoverable);
  EXPECT_FALSE(server_options(load("discovery = false")).discoverable);
}

TEST_F(ServerConfig, FlagsReplaceTopLevelKeysButNotALobbysOwn) {
  const Config config = load(R"(
    tick_rate = 30
    room_size = 8
    map = "no such file"
    [[lobby]]
    name = "usual"
    [[lobby]]
    name = "fast"
    tick_rate = 60
    map = "open:20"
  )",
                             {{"tick_rate", "10"}, {"map", "open:9"}, {"relay", "true"}});

  const auto lobbies = lobbies_to_host(config);
  ASSERT_EQ(lobbies.size(), 3U);
  EXPECT_EQ(lobbies[0].options.rooms.tick_rate, 10);
  EXPECT_EQ(walk_in(lobbies[0]).map.width(), 9);
  EXPECT_EQ(lobbies[1].options.rooms.tick_rate, 60);
  EXPECT_EQ(lobbies[1].options.rooms.size, 8);
  EXPECT_EQ(walk_in(lobbies[1]).map.width(), 20);
  EXPECT_EQ(lobbies[2].options.name, "relay");
  EXPECT_TRUE(lobbies[2].relay);
  EXPECT_EQ(lobbies[2].options.rooms.modes, Mode::frame);
}

TEST_F(ServerConfig, ReadsTheSameHoweverItWasSaved) {
  const std::string clean =
      "name = \"Café 服务器\"\ntick_rate = 30\nmodes = \"state\"\n[limits]\nsilence_timeout = 9\n"
      "[[lobby]]\nname = \"大厅\"\nrooms = [\"größe\", \"b\"]\n";
  const std::string other_case =
      "NAME = \"Café 服务器\"\nTick_Rate = 30\nModes = \"STATE\"\n[Limits]\nSilence_Timeout = 9\n"
      "[[LOBBY]]\nName = \"大厅\"\nRooms = \"größe, b\"";

  for (const std::string& text : {clean, other_case, "\xEF\xBB\xBF" + clean, with_line_ends(clean, "\r\n"),
                                  with_line_ends(clean, " \t\n\n"), "\xEF\xBB\xBF" + with_line_ends(clean, " \r\n")}) {
    SCOPED_TRACE(text);
    const Config config = load(text);
    EXPECT_EQ(config.server.name, "Café 服务器");
    EXPECT_EQ(config.server.limits.silence_timeout, 9s);
    ASSERT_EQ(config.lobbies.size(), 1U);
    EXPECT_EQ(config.lobbies[0].options.name, "大厅");
    EXPECT_EQ(config.lobbies[0].options.rooms.tick_rate, 30);
    EXPECT_EQ(config.lobbies[0].options.rooms.modes, Mode::state);
    EXPECT_THAT(config.lobbies[0].standing_rooms, ElementsAre("größe", "b"));
  }
}

TEST_F(ServerConfig, ModesAreATextOrAnArray) {
  EXPECT_EQ(load("modes = 'frame'").defaults.options.rooms.modes, Mode::frame);
  EXPECT_EQ(load("modes = 'state, frame'").defaults.options.rooms.modes, Mode::both);
  EXPECT_EQ(load("modes = ['state', 'state']").defaults.options.rooms.modes, Mode::state);
  EXPECT_EQ(load("modes = ['frame', 'state']").defaults.options.rooms.modes, Mode::both);
}

TEST_F(ServerConfig, PathsStartFromTheFilesFolder) {
  folder.write("карты/поле.txt", "\xEF\xBB\xBF#######\r\n#.....#\r\n#.....#\r\n#.....#\r\n#######\r\n");
  folder.write("secret", "\xEF\xBB\xBFopen sesame \r\n\r\n");
  const Config config = load("map = 'карты/поле.txt'\ndata_dir = 'data'\npassword_file = 'secret'");

  EXPECT_EQ(walk_in(config.defaults).map.width(), 7);
  EXPECT_EQ(config.server.data_dir, folder.file("data"));
  EXPECT_EQ(config.server.password, "open sesame");
  EXPECT_EQ(load("password_file = 'missing'", {{"password", "given"}}).server.password, "given");
}

TEST_F(ServerConfig, AnEmptyTextThatTurnsSomethingOffIsReported) {
  const Config config = load("password = ''\ndata_dir = ''\n[[lobby]]\nroom_password = ''");
  EXPECT_EQ(config.server.password, "");
  EXPECT_EQ(config.server.data_dir, "");
  EXPECT_THAT(config.warnings, testing::UnorderedElementsAre(HasSubstr("line 1: password is empty, so anyone may join"),
                                                             HasSubstr("line 2: data_dir is empty, so nothing is kept"),
                                                             HasSubstr("line 4: room_password is empty")));
  EXPECT_THAT(load("password = ''", {{"password", "given"}}).warnings, testing::IsEmpty());
}

TEST_F(ServerConfig, CapsWhatAClientIsSent) {
  const netcore::Limits limits = load("send_rate = 30", {{"max_bytes_per_second", "16000"}}).server.limits;
  EXPECT_EQ(limits.send_rate, 30);
  EXPECT_EQ(limits.bytes_per_second, 16'000);
  EXPECT_THAT(fault_in("max_bytes_per_second = 1999"), HasSubstr("from 2000"));
}

TEST_F(ServerConfig, AFaultInTheFileGivesItsLineAndTheWayOut) {
  folder.write("empty", "\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"port = 1\n\ntickrate = 20", R"(line 3: unknown key "tickrate": the nearest valid key is "tick_rate")"},
      {"\r\n[limits]\r\nhalf_opne = 1", R"(line 3: unknown key "half_opne": the nearest valid key is "half_open")"},
      {"[[lobbies]]", R"(line 1: unknown key "lobbies": the nearest valid key is "lobby")"},
      {"[[lobby]]\nsihgt = 3", R"(line 2: unknown key "sihgt": the nearest valid key is "sight")"},
      {"[[lobby]]\nport = 1", R"(line 2: unknown key "port": it belongs above the first table)"},
      {"half_open = 1", "it belongs under [limits]"},
      {"room_password = 'x'", "it belongs under [[lobby]]"},
      {"\ntick_rate = '20'", "line 2: tick_rate: it must be a whole number from 10 to 240"},
      {"tick_rate = 20.5", "line 1: tick_rate: it must be a whole number"},
      {"tick_rate = 241", R"(line 1: tick_rate: "241" is not a whole number from 10 to 240)"},
      {"agones = 'yes'", "line 1: agones: it must be true or false"},
      {"name = 7", "line 1: name: it must be a text"},
      {"modes = ['frame', 2]", "line 1: modes: it must be a text in quotes, or an array of them"},
      {"modes = 'lockstep'", R"(line 1: modes: "lockstep" is none of frame, state, both)"},
      {"modes = []", "line 1: modes: a room needs a mode"},
      {"\n\nmap = 'nowhere.txt'", "line 3: map: "},
      {"password_file = 'empty'", "must hold the password on one line"},
      {"password = 'a'\npassword_file = 'b'", "line 2: password is given twice"},
      {"password = ' '", "line 1: password: the password is empty"},
      {"data_dir = ' '", "line 1: data_dir: it is empty"},
      {"Port = 1\nport = 2", "port is given twice"},
      {"limits = 3", "line 1: limits must be a table"},
      {"[lobby]", "line 1: there can be several lobbies: write [[lobby]]"},
      {"[[lobby]]\nname = 'a'\n[[lobby]]\nname = 'a'", R"(line 3: two lobbies are named "a")"},
      {"[[lobby]]\nname = 'a/b'", "line 1: a lobby's name"},
      {"[[lobby]]\nclients_open_rooms = false", "line 1: nobody could join"},
      {"[[lobby]]\nrelay = true\nrooms = ['a']", "line 1: a relay lobby cannot have rooms"},
      {"relay = true\n[[lobby]]\nname = 'relay'", "has one already"},
      {"port = 1\nname = \"open", "line 2: "},
      {R"(data_dir = "C:\Users\me")", "in single quotes"},
      {R"(data_dir = "C:\temp\new")", "in single quotes"},
      {"name = 'caf\xE9'", "line 1 is not UTF-8"},
      {std::string{"p\0", 2}, "not UTF-8"},
      {std::string((1 << 20) + 1, '\n'), "over 1048576 bytes"},
  };
  for (const auto& [toml, fault] : cases) {
    EXPECT_THAT(fault_in(toml), HasSubstr(fault)) << toml.substr(0, 100);
  }
}

TEST_F(ServerConfig, WorksUpToItsLimitsAndIsRefusedPastThem) {
  const auto part = [](const std::string& /*number*/) { return "a."; };
  EXPECT_THAT(fault_in(repeated(10'000, part) + "a = 1"), HasSubstr(R"(unknown key "a")"));
  EXPECT_THAT(fault_in(repeated(100'000, part) + "a = 1"), HasSubstr("at most 10000 dots"));
  EXPECT_THAT(fault_in('[' + repeated(100'000, part) + "a]"), HasSubstr("at most 10000 dots"));
  EXPECT_THAT(fault_in("a = " + std::string(100'000, '[')), HasSubstr("depth"));
  EXPECT_LT(fault_in(std::string(1'000'000, 'k') + " = 1").size(), 300U);

  const auto lobby = [](const std::string& number) { return "[[lobby]]\nname = '" + number + "'\n"; };
  EXPECT_EQ(load(repeated(1024, lobby)).lobbies.size(), 1024U);
  EXPECT_THAT(fault_in(repeated(35'000, lobby)), HasSubstr("line 2049: a config has at most 1024 lobbies"));
}

TEST_F(ServerConfig, AFaultNeverQuotesAPassword) {
  for (const char* toml :
       {"password = trumpet", "password = 99999999999999999999999", "pasword = 'trumpet'", "password = ['trumpet']",
        "[[lobby]]\nRoom_Password = trumpet", "password = \"trumpet\\n\""}) {
    EXPECT_THAT(fault_in(toml),
                testing::AllOf(HasSubstr("line "), testing::Not(HasSubstr("trum")), testing::Not(HasSubstr("9999"))));
  }
}

TEST_F(ServerConfig, APasswordFileGivesWhatAKeyboardTypesOrNamesTheCause) {
  for (const char* saved : {"caf\u00e9 noir", " caf\u00e9 noir\n", "\t\u00a0caf\u00e9 noir\u3000\r\n",
                            "cafe\u0301 noir\n", "\xEF\xBB\xBF\ncafe\u0301 noir"}) {
    EXPECT_EQ(load("", {{"password_file", folder.write("secret", saved)}}).server.password, "caf\u00e9 noir") << saved;
  }
  EXPECT_EQ(load("password = 'cafe\u0301'").server.password, "caf\u00e9");

  const std::vector<std::pair<std::string, std::string>> cases{{"caf\xe9\n", "ANSI"},
                                                               {std::string{"h\0i\0", 4}, "not UTF-8"},
                                                               {"", "it is empty"},
                                                               {"a\nb\n", "one line"},
                                                               {"a\xe2\x80\x8b", "invisible"}};
  for (const auto& [saved, cause] : cases) {
    EXPECT_THAT(fault_in("", {{"password_file", folder.write("secret", saved)}}), HasSubstr(cause));
  }
}

TEST_F(ServerConfig, AFaultInAFlagNamesTheFlag) {
  for (const char* value : {"", "9", "241", "20x", "0x14", "-20", "99999999999999999999"}) {
    EXPECT_THAT(fault_in("", {{"tick_rate", value}}), testing::StartsWith("--tick-rate: ")) << value;
  }
  EXPECT_THAT(fault_in("", {{"password_file", folder.file("none")}}), HasSubstr(test_support::no_such_file));
  EXPECT_THAT(fault_in("", {{"password_file", folder.path()}}), HasSubstr(test_support::is_a_folder));
  EXPECT_THAT(fault_in("", {{"password_file", "a"}, {"password", "b"}}), HasSubstr("not both"));
}

TEST_F(ServerConfig, TheManualNamesEverySetting) {
  const std::string manual = test_support::read_file(test_support::source_file("docs/operate/server.md"));
  const std::string limits = test_support::read_file(test_support::source_file("docs/operate/limits.md"));
  Config config{program};
  for (const Setting& setting : top_level_settings(config)) EXPECT_THAT(manual, HasSubstr('`' + setting.flag()));
  for (const Setting& setting : lobby_settings(program, config.defaults)) {
    EXPECT_THAT(manual, HasSubstr('`' + std::string{setting.key} + '`'));
  }
  for (const Setting& setting : limit_settings(config.server.limits)) {
    EXPECT_THAT(limits, HasSubstr('`' + std::string{setting.key} + '`'));
  }
}

}  // namespace
}  // namespace server_app
