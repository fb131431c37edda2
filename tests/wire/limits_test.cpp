// Sizes on the wire, and what is refused.
#include <gmock/gmock.h>

#include <cereal/types/base_class.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/vector.hpp>

#include "frame_sync/frame_codec.hpp"
#include "frame_sync/frame_feed.hpp"
#include "netcore/text.hpp"
#include "sample.hpp"
#include "server/relay_simulation.hpp"
#include "wire/bulk.hpp"
#include "wire/live.hpp"

namespace wire_test {
namespace {

struct Level {
  int value = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("value", value, 0, 4));
  }
};

struct Tree {
  std::vector<Tree> branches;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(branches);
  }
};

Tree tree_of_depth(int depth) { return depth == 1 ? Tree{} : Tree{{tree_of_depth(depth - 1)}}; }

TEST(Archive, ARangedFieldTakesJustItsBits) { EXPECT_EQ(pack_bits(saver(Level{4})).bits, 3U); }

TEST(Archive, AValueOutsideItsRangeIsNeitherSavedNorLoaded) {
  EXPECT_THROW(to_bytes(Level{5}), std::out_of_range);
  EXPECT_EQ(from_bytes<Level>(bytes_of({4})).value, 4);
  EXPECT_THROW(from_bytes<Level>(bytes_of({5})), DecodeError);
  EXPECT_THROW(from_bytes<std::uint16_t>(to_bytes(std::uint32_t{65536})), DecodeError);
  EXPECT_THROW((from_bytes<std::variant<bool, int>>(to_bytes(std::variant<bool, int, char>{'c'}))), DecodeError);
}

TEST(Archive, ASizeBeyondTheDataIsRefusedBeforeAnythingIsAllocated) {
  const Bytes claim = to_bytes(std::uint32_t{UINT32_MAX});
  EXPECT_THROW(from_bytes<std::string>(claim), DecodeError);
  EXPECT_THROW(from_bytes<Bytes>(claim), DecodeError);
  EXPECT_THROW(from_bytes<std::vector<Sample>>(claim), DecodeError);
  EXPECT_THROW((from_bytes<std::map<int, int>>(claim)), DecodeError);
}

TEST(Archive, NestingIsLimited) {
  // Each level is a struct and a vector.
  EXPECT_NO_THROW(from_bytes<Tree>(to_bytes(tree_of_depth(max_nesting / 2))));
  EXPECT_THROW(to_bytes(tree_of_depth(max_nesting / 2 + 1)), std::length_error);

  // A tree's bytes are the sizes of its levels.
  std::array<std::uint32_t, max_nesting / 2 + 1> sizes{};
  std::fill(sizes.begin(), sizes.end() - 1, 1);
  EXPECT_THAT([&] { from_bytes<Tree>(to_bytes(sizes)); },
              ::testing::ThrowsMessage<DecodeError>(::testing::HasSubstr("nested")));
}

struct Sapling : Tree {
  int age = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(cereal::base_class<Tree>(this), age);
  }
};

TEST(Archive, ABaseClassCanBeNamedInCerealsWay) {
  const Sapling sapling{tree_of_depth(2), 7};
  EXPECT_EQ(to_bytes(sapling), to_bytes(from_bytes<Sapling>(to_bytes(sapling))));
  EXPECT_NE(to_bytes(sapling), to_bytes(Sapling{tree_of_depth(3), 7}));
}

struct Chained {
  int first = 0;
  std::string second;

  template <class Archive>
  void serialize(Archive& archive) {
    if constexpr (Archive::is_saving::value) {
      (archive & first) << second;
    } else {
      (archive & first) >> second;
    }
  }
};

TEST(Archive, FieldsCanBeChainedInBoostsWay) {
  const auto copy = from_bytes<Chained>(to_bytes(Chained{-7, "seven"}));
  EXPECT_EQ(copy.first, -7);
  EXPECT_EQ(copy.second, "seven");
}

TEST(Archive, DataThatIsLeftOverIsRefused) {
  EXPECT_THROW(from_bytes<Level>(bytes_of({4, 0})), DecodeError);
  EXPECT_THROW(from_bytes<Level>(bytes_of({0x84})), DecodeError);
}

TEST(Archive, CerealsOwnContainersWork) {
  const std::map<std::string, std::vector<bool>> value{{"a", {true, false}}, {"b", {}}};
  EXPECT_EQ((from_bytes<std::map<std::string, std::vector<bool>>>(to_bytes(value))), value);
}

TEST(Presses, CountAcrossTheEndOfTheirCycle) {
  Presses before;
  for (int press = 1; press < Presses::cycle; ++press) before.press();
  Presses after = before;
  after.press();
  after.press();
  EXPECT_EQ(after.since(before), 2);
}

TEST(Text, IsEscapedAndShortenedBetweenCharacters) {
  EXPECT_EQ(printable("玩\n\xff"), "玩\\x0a\\xff");
  EXPECT_EQ(shortened("玩家", 5), "玩");
  EXPECT_EQ(shortened("玩家", 9), "玩家");
}

TEST(Text, IsPrintableOnlyIfItIsWellFormedAndHasNoControls) {
  for (const char* good : {"Ada", "玩家一", "%s%n a##b", "é🙂"}) EXPECT_TRUE(is_printable(good)) << good;
  for (const char* bad :
       {"a\nb", "\x1b[0m", "\x7f", "\xc2\x85", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe7\x8e", "\x80"}) {
    EXPECT_FALSE(is_printable(bad)) << bad;
  }
}

TEST(Bulk, AMessageThatWasAbandonedLeavesNoTraceInTheNext) {
  BulkCutter cutter;
  BulkJoiner joiner;
  cutter.start(Bytes(5000, std::byte{1}));
  EXPECT_FALSE(joiner.add(cutter.next_piece()));

  const Bytes message(3000, std::byte{2});
  cutter.start(message);
  std::optional<Bytes> whole;
  while (!cutter.idle()) whole = joiner.add(cutter.next_piece());
  EXPECT_EQ(whole, message);
}

TEST(LivePacket, AnInputThatRepeatsCostsOneBit) {
  const auto size_with = [](std::size_t ticks) {
    BitWriter out;
    write_client_packet(out, {.inputs = std::vector<Packed>(ticks, pack_bits(saver(Level{3})))}, 1);
    return out.size();
  };
  EXPECT_EQ(size_with(3), size_with(1) + 2);
}

TEST(FrameFeed, RepeatsFramesUntilTheyAreAcknowledged) {
  RelaySimulation room{{}, {}};
  FrameFeed feed{{}, room.log(), room};
  ASSERT_TRUE(feed.next_bulk());
  const auto frames_in_packet = [&] {
    FrameData frame;
    room.step(frame);
    BitWriter out;
    feed.write_live(out, feed_bits);
    return out.reader().read_small(2);
  };
  EXPECT_EQ(frames_in_packet(), 1U);
  EXPECT_EQ(frames_in_packet(), 2U);
  EXPECT_TRUE(feed.acknowledge(Tick{2}));
  EXPECT_TRUE(feed.acknowledge(Tick{1}));
  EXPECT_FALSE(feed.acknowledge(Tick{3}));
  EXPECT_EQ(frames_in_packet(), 1U);
}

TEST(FrameLog, ForgetsItsOldestFramesAtItsLimit) {
  constexpr std::size_t limit = 20'000;
  FrameLog log{Tick{}, limit};
  for (int frame = 0; frame < 50'000; ++frame) log.append({});
  EXPECT_LE(log.memory(), limit);
  EXPECT_FALSE(log.is_whole());
  EXPECT_EQ(log.bits_after(log.newest() - 3000), 2 * 3000U);
}

}  // namespace
}  // namespace wire_test
