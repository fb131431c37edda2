#include <gmock/gmock.h>

#include "rules/map_file.hpp"
#include "support/programs.hpp"

namespace walk {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

auto fails_with(const std::string& text) { return ThrowsMessage<MapError>(HasSubstr(text)); }

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += text;
  return all;
}

TEST(Map, HasWallsWhereTheTextDoesAndAllAround) {
  const Map map = parse_map("#..\n..#\n");
  EXPECT_EQ(map.width(), 3);
  EXPECT_EQ(map.height(), 2);
  for (const Tile tile : {Tile{0, 0}, {2, 1}, {-1, 1}, {3, 0}, {1, -1}, {1, 2}}) EXPECT_TRUE(map.is_wall(tile));
  for (const Tile tile : {Tile{1, 0}, {2, 0}, {0, 1}, {1, 1}}) EXPECT_FALSE(map.is_wall(tile));
}

TEST(Map, ReadsTheSameHoweverItWasSaved) {
  const Map clean = parse_map("walk map 1\n#..\n..#\n");
  for (const char* text :
       {"#..\n..#", "walk map 1\r\n#..\r\n..#\r\n", "#..\r..#\r", "\xef\xbb\xbfwalk map 1\n#..\n..#\n",
        "\n\nwalk map 1\n\n#..\n \t\n..#\n\n", "walk map 1 \n#..  \n..#\t\n", "WALK Map 1\n#..\n..#\n",
        "; 地图\nwalk map 1\n#..\n; more\n..#\n", "walk  map\t 1\n#..\n..#\n", "; caf\xe9\n#..\n..#\n"}) {
    EXPECT_EQ(parse_map(text), clean) << text;
  }
}

TEST(Map, ErrorsGiveLineAndColumn) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"...\r\n\r\n; note\r\n.?.\r\n", "line 4, column 2: '?' is neither"},
      {"\xef\xbb\xbf..墙\n", "line 1, column 3: '墙' is neither"},
      {"..\x1b[2J", "line 1, column 3: byte 27 is neither"},
      {"...\n..\n", "line 2, column 3: this row has 2 tiles, but the first has 3"},
      {"...\n.....\n", "line 2, column 4: this row has 5"},
      {"..#.\n.#..\n", "line 1, column 4: walls cut this floor off"},
      {"walk map 2\n...\n", "line 1, column 10: this program reads only version 1"},
      {"\n##\n##\n", "line 2, column 1: the map has no floor"},
      {std::string{"\xff\xfe.\0.", 5}, "line 1 is not UTF-16"},
      {std::string{";\0\n\0.\0", 6}, "not UTF-8"},
      {"", "line 1, column 1: the map has no rows"},
      {repeated(".", 513), "line 1, column 513: a map is at most 512 tiles wide"},
      {repeated(".\n", 513), "line 513, column 1: a map is at most 512 tiles high"},
      {"." + std::string(max_map_file_size, '\n'), "at most 1048576 bytes"},
  };
  for (const auto& bad : cases) EXPECT_THAT([&] { parse_map(bad.first); }, fails_with(bad.second));
}

TEST(Map, TheLargestIsRead) { EXPECT_EQ(parse_map(repeated(repeated(".", 512) + "\r\n", 512)), (Map{512, 512})); }

TEST(Map, OpenFieldsTakeOnlyASideInRange) {
  EXPECT_EQ(load_map("open:120"), (Map{120, 120}));
  EXPECT_EQ(load_map("OPEN:1"), (Map{1, 1}));
  for (const char* source : {"open:", "open:0", "open:-4", "open:513", "open:12x", "open:1.5", "open:99999999999"}) {
    EXPECT_THAT([&] { load_map(source); }, fails_with("from 1 to 512")) << source;
  }
}

TEST(Map, FileErrorsNameTheFile) {
  const test_support::TempDir folder;
  EXPECT_THAT([&] { load_map(folder.write("bad.map", "..\n.x\n")); }, fails_with("bad.map: line 2, column 2"));
  EXPECT_THAT([&] { load_map(folder.file("none.map")); }, fails_with("none.map: " + test_support::no_such_file));
  EXPECT_THAT([&] { load_map(folder.path()); }, fails_with(test_support::is_a_folder));
  EXPECT_THAT([&] { load_map(folder.write("big.map", std::string(max_map_file_size + 1, '.'))); },
              fails_with("big.map: the file is over"));
}

TEST(Map, BuiltInMapsAreThoseInAssets) {
  ASSERT_EQ(built_in_maps().size(), 3U);
  for (const BuiltInMap& map : built_in_maps()) {
    const std::string name{map.name};
    EXPECT_EQ(load_map(name), load_map(test_support::source_file("assets/maps/" + name + ".map")));
  }
}

TEST(Map, SurvivesTheWireAndAnOpenOneIsTiny) {
  EXPECT_EQ(netcore::from_bytes<Map>(netcore::to_bytes(default_map())), default_map());
  EXPECT_LE(netcore::to_bytes(Map{512, 512}).size(), 4U);
}

}  // namespace
}  // namespace walk
