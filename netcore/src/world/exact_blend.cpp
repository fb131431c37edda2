#include "world/exact_blend.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "netcore/values.hpp"
#include "wire/record.hpp"

namespace netcore::detail {
namespace {

constexpr std::ptrdiff_t fields_in_a_rotation = 4;

class KindedFields final : public WordSink {
 public:
  explicit KindedFields(Saver value) { value(*this); }

  void put(const FieldType& type, std::int64_t value) override {
    kinds.push_back(type.kind);
    values.push_back(value);
  }

  std::vector<FieldKind> kinds;
  Record values;

 private:
  void put_word(std::uint64_t word, unsigned /*bits*/) override {
    put({FieldKind::natural}, static_cast<std::int64_t>(word));
  }
};

std::int64_t share_of(std::int64_t way, Fraction fraction) {
  return divide_rounded(way * fraction.part, fraction.whole);
}

// The division stands between the product and the sum, so no compiler can fuse those two.
template <class Real, class Bits>
std::int64_t blend_reals(std::int64_t from, std::int64_t to, Fraction fraction) {
  const double start = std::bit_cast<Real>(static_cast<Bits>(from));
  const double end = std::bit_cast<Real>(static_cast<Bits>(to));
  const double between =
      start + (end - start) * static_cast<double>(fraction.part) / static_cast<double>(fraction.whole);
  return std::isfinite(between) ? std::bit_cast<Bits>(static_cast<Real>(between)) : to;
}

std::int64_t blend_field(FieldKind kind, std::int64_t from, std::int64_t to, Fraction fraction) {
  switch (kind) {
    case FieldKind::fixed:
    case FieldKind::quantized: return from + share_of(to - from, fraction);
    case FieldKind::angle:
      return Angle::from_steps(from + share_of(Angle::from_steps(to - from).steps(), fraction)).steps();
    case FieldKind::real32: return blend_reals<float, std::uint32_t>(from, to, fraction);
    case FieldKind::real64: return blend_reals<double, std::int64_t>(from, to, fraction);
    default: return to;
  }
}

std::array<std::int64_t, 4> whole_quaternion_at(Record::const_iterator first) {
  const Record fields{first, first + fields_in_a_rotation};
  RecordSource source{fields};
  Rotation rotation;
  loader(rotation)(source);
  const auto [x, y, z, w] = rotation.quaternion();
  const auto whole = [](double part) { return static_cast<std::int64_t>(std::ldexp(part, 30)); };
  return {whole(x), whole(y), whole(z), whole(w)};
}

// Along the chord, which needs no sine. That is on the view's arc, and for 45 degrees a tick within 0.12 of its place.
void blend_rotations(Record::const_iterator from, Record::iterator to, Fraction fraction) {
  const std::array start = whole_quaternion_at(from);
  const std::array end = whole_quaternion_at(to);
  const int side = std::inner_product(start.begin(), start.end(), end.begin(), std::int64_t{}) < 0 ? -1 : 1;
  const auto part = [&](std::size_t at) {
    return static_cast<double>(start.at(at) + share_of(side * end.at(at) - start.at(at), fraction));
  };
  Record fields;
  RecordSink sink{fields};
  saver(Rotation::from_quaternion({part(0), part(1), part(2), part(3)}))(sink);
  std::ranges::copy(fields, to);
}

void blend_fields(const KindedFields& from, Record& to, Fraction fraction) {
  for (std::size_t at = 0; at < to.size(); ++at) {
    if (at + 1 < to.size() && from.kinds[at + 1] == FieldKind::rotation) {
      const auto first = static_cast<std::ptrdiff_t>(at);
      blend_rotations(from.values.begin() + first, to.begin() + first, fraction);
      at += fields_in_a_rotation - 1;
    } else {
      to[at] = blend_field(from.kinds[at], from.values[at], to[at], fraction);
    }
  }
}

}  // namespace

void blend_exactly(Saver from, Slot to, Fraction fraction) {
  const KindedFields start{from};
  KindedFields end{to.save};
  const bool same_fields = start.kinds == end.kinds;
  if (same_fields) blend_fields(start, end.values, fraction);
  RecordSource source{same_fields ? end.values : start.values};
  to.load(source);
}

}  // namespace netcore::detail
