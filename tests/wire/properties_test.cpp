// What must hold for any value at all.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <set>

#include "frame_sync/frame_codec.hpp"
#include "frame_sync/frame_log.hpp"
#include "frame_sync/frame_queue.hpp"
#include "sample.hpp"
#include "state_sync/delta.hpp"
#include "state_sync/grid.hpp"
#include "wire/live.hpp"
#include "wire/packing.hpp"

namespace wire_test {
namespace {

template <class Property>
void check(Property property) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 200;
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, quiet);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

template <class T>
T any() {
  return *rc::gen::arbitrary<T>();
}

int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

// Each field keeps its old value half of the time.
Sample changed(Sample sample) {
  const auto maybe = [](auto& field, auto value) {
    if (any<bool>()) field = value;
  };
  maybe(sample.flag, any<bool>());
  maybe(sample.ranged, between(-3, 12));
  maybe(sample.tiny, any<std::int8_t>());
  maybe(sample.huge, any<std::uint64_t>());
  maybe(sample.negative, any<std::int64_t>());
  maybe(sample.fixed, Fixed::from_raw(any<std::int32_t>()));
  maybe(sample.single, static_cast<float>(any<std::int32_t>()) / 7);
  maybe(sample.twice, static_cast<double>(any<std::int64_t>()) / 7);
  maybe(sample.text, any<std::string>());
  maybe(sample.list, any<std::vector<std::int32_t>>());
  maybe(sample.maybe, any<bool>() ? std::optional{any<std::uint16_t>()} : std::nullopt);
  maybe(sample.either, any<std::string>());
  maybe(sample.either, Fixed::from_raw(any<std::int32_t>()));
  maybe(sample.pair, std::array{any<char>(), any<char>()});
  return sample;
}

Record record_of(const Sample& sample) {
  Record record;
  RecordSink sink{record};
  saver(sample)(sink);
  return record;
}

FrameData any_frame() {
  FrameData frame;
  PlayerId player;
  for (int inputs = between(0, 4); inputs > 0; --inputs) {
    player.value += static_cast<std::uint32_t>(between(1, 300));
    frame.inputs.push_back({player, pack_bits(saver(any<std::uint16_t>()))});
  }
  if (between(0, 2) > 0) return frame;
  frame.hash = any<std::uint32_t>();
  frame.joins.push_back({player, any<std::string>(), bytes_of(any<std::vector<std::uint8_t>>())});
  frame.connections.push_back({player, any<bool>()});
  frame.silences.push_back(player);
  frame.commands = {{player, std::nullopt}, {PlayerId{}, bytes_of(any<std::vector<std::uint8_t>>())}};
  frame.leaves.push_back(player);
  return frame;
}

Bytes packed(const FrameData& frame) {
  BitWriter out;
  write_frame(out, frame);
  return out.to_bytes();
}

TEST(Archive, GivesBackAnyValue) {
  check([] {
    const Sample sample = changed({});
    RC_ASSERT(from_bytes<Sample>(to_bytes(sample)) == sample);
  });
}

TEST(Archive, RefusesAnyValueThatIsCutShort) {
  check([] {
    Bytes bytes = to_bytes(changed({}));
    bytes.resize(static_cast<std::size_t>(between(0, static_cast<int>(bytes.size()) - 1)));
    RC_ASSERT_THROWS_AS(from_bytes<Sample>(bytes), DecodeError);
  });
}

TEST(Archive, ReadsADamagedValueOnlyAsOneThatIsSavedTheSameWay) {
  check([] {
    Bytes bytes = to_bytes(changed({}));
    bytes[static_cast<std::size_t>(between(0, static_cast<int>(bytes.size()) - 1))] ^= std::byte{1} << between(0, 7);
    Sample sample;
    RC_ASSERT(!try_unpack(bytes, loader(sample)) || to_bytes(sample) == bytes);
  });
}

TEST(Delta, TakesAnyValueToAnyOther) {
  check([] {
    const Sample before = changed({});
    const Sample after = changed(before);
    const Record baseline = record_of(before);
    const Samples samples{baseline};
    BitWriter out;
    DeltaSink sink{samples, full_clearance, out};
    saver(after)(sink);

    BitReader in = out.reader();
    Record fields;
    DeltaSource source{samples, full_clearance, in, fields};
    Sample result;
    loader(result)(source);
    RC_ASSERT(result == after);
    RC_ASSERT(in.left() == 0U);
    RC_ASSERT(fields == record_of(after));

    DeltaSink terse{samples, full_clearance, out, StillFields::omitted};
    saver(after)(terse);
    RC_ASSERT(terse.failed() == (before != after));
  });
}

TEST(Delta, OfAnUnchangedValueIsOneBitAField) {
  check([] {
    const Sample sample = changed({});
    const Record baseline = record_of(sample);
    const Samples samples{baseline};
    BitWriter out;
    DeltaSink sink{samples, full_clearance, out};
    saver(sample)(sink);
    RC_ASSERT(out.size() == baseline.size());
  });
}

TEST(LowBits, WidenToTheNumberTheyCameFrom) {
  check([] {
    const std::int64_t expected = any<std::uint32_t>();
    const std::int64_t tick = expected + between(-32768, 32767);
    RC_ASSERT(widen(low_bits(static_cast<std::uint64_t>(tick), tick_bits), tick_bits, expected) == tick);
  });
}

TEST(Grid, FindsExactlyThePointsWithinTheRadius) {
  check([] {
    const double scale = *rc::gen::element(1e-6, 1.0, 1e12);
    const auto coordinate = [scale] { return between(-200, 200) * scale; };
    std::vector<Grid::Point> points(static_cast<std::size_t>(between(0, 40)));
    for (std::uint32_t index = 0; index < points.size(); ++index)
      points[index] = {{coordinate(), coordinate(), coordinate()}, index};
    Grid grid;
    grid.rebuild(points, between(0, 100) * scale);

    const double x = coordinate();
    const double y = coordinate();
    const double z = coordinate();
    const double radius = (between(0, 300) + 0.5) * scale;
    std::multiset<std::uint32_t> found;
    grid.around({x, y, z}, radius, [&](std::uint32_t index, double /*squared*/) { found.insert(index); });
    for (const Grid::Point& point : points) {
      const double distance = std::hypot(point.place[0] - x, point.place[1] - y, point.place[2] - z);
      RC_ASSERT(found.count(point.index) == (distance <= radius ? 1U : 0U));
    }
  });
}

TEST(Frames, ComeOutOnceAndInOrderWhateverRunsOfThemArrive) {
  check([] {
    FrameLog log{Tick{}, SIZE_MAX};
    FrameQueue queue;
    std::vector<Bytes> sent;
    const auto deliver_after = [&](Tick tick) {
      BitWriter out;
      const Tick last = log.write_after(tick, out);
      RC_ASSERT(out.size() == log.bits_after(tick));
      BitReader in = out.reader();
      queue.read(in, tick + 1, last - tick);
    };
    for (int frames = between(1, 12); frames > 0; --frames) {
      const FrameData frame = any_frame();
      log.append(frame);
      sent.push_back(packed(frame));
      deliver_after(Tick{between(0, static_cast<int>(sent.size()))});
    }
    deliver_after(queue.received());

    RC_ASSERT(queue.waiting() == std::ssize(sent));
    for (const Bytes& frame : sent) RC_ASSERT(packed(queue.pop()) == frame);
  });
}

}  // namespace
}  // namespace wire_test
