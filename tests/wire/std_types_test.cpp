// Every standard type that cereal has a header for. Those that are refused are in scripts/check-package.
#include <gtest/gtest.h>

#include <cereal/types/atomic.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/complex.hpp>
#include <cereal/types/deque.hpp>
#include <cereal/types/forward_list.hpp>
#include <cereal/types/list.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/queue.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/stack.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/unordered_set.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/valarray.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include "netcore/dice.hpp"
#include "netcore/text.hpp"
#include "sample.hpp"

namespace wire_test {
namespace {

// Tasks of equal rank can be told apart, so their order shows in the bytes.
struct Task {
  int rank = 0;
  int name = 0;

  bool operator<(const Task& other) const { return rank < other.rank; }
  void serialize(auto& archive) { archive(rank, name); }
};

struct Everything {
  std::bitset<40> few_bits{0x80'0000'0001};
  std::bitset<66> many_bits = std::bitset<66>{5} << 63;
  std::chrono::nanoseconds duration{1'234'567};
  std::chrono::sys_seconds moment{std::chrono::seconds{99}};
  std::complex<float> complex{1, -2};
  std::deque<int> deque{1, 2};
  std::forward_list<int> forward_list{3, 4};
  std::list<int> list{5, 6};
  std::map<int, int> map{{1, 2}, {3, 4}};
  std::multimap<int, int> multimap{{1, 1}, {1, 2}, {1, 3}};
  std::set<int> set{7, 8};
  std::multiset<Task> multiset{{1, 1}, {1, 2}, {1, 3}};
  std::optional<int> optional{9};
  std::queue<int> queue{{1, 2}};
  std::priority_queue<Task> heap;
  std::stack<int> stack{{3, 4}};
  std::tuple<int, std::pair<bool, std::string>> tuple{1, {true, "a"}};
  std::valarray<int> valarray{1, 2};
  std::vector<bool> flags{true, false};
  std::unordered_map<int, int> table{{1, 2}};
  std::unique_ptr<int> unique = std::make_unique<int>(4);
  std::shared_ptr<const int> shared = std::make_shared<int>(5);
  std::shared_ptr<const int> alias = shared;
  std::shared_ptr<const int> null;

  Everything() {
    for (int name = 1; name <= 4; ++name) heap.push({1, name});
  }

  void serialize(auto& archive) {
    archive(few_bits, many_bits, duration, moment, complex, deque, forward_list, list, map, multimap, set, multiset,
            optional, queue, heap, stack, tuple, valarray, flags, table, unique, shared, alias, null);
  }
};

// What release 1.0 saves for an Everything.
constexpr std::string_view stored_by_1_0 =
    "00600a000000000820841898181818181818181818181818181818181818181818181818181818181818181818181818181818181818181818"
    "18181818181818181818181818181818181818780ead0563040000fc0100000036231891c19818cd084406373382118d99829b19c188a99811"
    "08664630a2311891c12acc8c60c908010c60080000003029";

TEST(StdTypes, AreStoredAsRelease1StoredThem) { EXPECT_EQ(to_hex(to_bytes(Everything{})), stored_by_1_0); }

TEST(StdTypes, KeepTheirBytesWhenLoaded) {
  EXPECT_EQ(to_hex(to_bytes(from_bytes<Everything>(*from_hex(stored_by_1_0)))), stored_by_1_0);
}

TEST(StdTypes, DamagedBytesAreADecodeErrorOrAValueThatIsStable) {
  const Bytes whole = to_bytes(Everything{});
  int loaded = 0;
  for (std::size_t bit = 0; bit < whole.size() * 8; ++bit) {
    Bytes damaged = whole;
    damaged[bit / 8] ^= std::byte{1} << (bit % 8);
    Everything value;
    if (!try_unpack(damaged, loader(value))) continue;
    ++loaded;
    EXPECT_EQ(to_bytes(from_bytes<Everything>(to_bytes(value))), to_bytes(value)) << "bit " << bit;
  }
  EXPECT_GT(loaded, 0);
}

TEST(StdTypes, VariantsAndAtomicsWorkWithCerealsHeaders) {
  using Choice = std::variant<std::monostate, int>;
  EXPECT_EQ(from_bytes<Choice>(to_bytes(Choice{7})), Choice{7});
  EXPECT_EQ(from_bytes<Choice>(to_bytes(Choice{})), Choice{});
  EXPECT_EQ(to_bytes(std::atomic<int>{3}), to_bytes(3));
}

template <class Table>
void expect_one_order(auto element) {
  Table forward;
  Table backward(1000);
  for (int at = 0; at < 40; ++at) {
    forward.insert(element(at));
    backward.insert(element(39 - at));
  }
  EXPECT_EQ(to_bytes(forward), to_bytes(backward));
  EXPECT_EQ(from_bytes<Table>(to_bytes(forward)), forward);
}

TEST(StdTypes, EqualHashTablesHaveEqualBytes) {
  expect_one_order<std::unordered_map<int, int>>([](int at) { return std::pair{at * 37, at}; });
  expect_one_order<std::unordered_multimap<int, int>>([](int at) { return std::pair{at % 3, at}; });
  expect_one_order<std::unordered_set<int>>([](int at) { return at * 37; });
  expect_one_order<std::unordered_multiset<int>>([](int at) { return at % 7; });
}

TEST(StdTypes, AForgedPointerCannotNameAnotherType) {
  using Pointers = std::pair<std::shared_ptr<const int>, std::shared_ptr<const std::string>>;
  const std::shared_ptr<const int> number = std::make_shared<int>(1);
  EXPECT_THROW(from_bytes<Pointers>(to_bytes(std::pair{number, number})), DecodeError);
}

}  // namespace
}  // namespace wire_test
