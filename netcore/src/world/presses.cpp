#include "world/presses.hpp"

#include <algorithm>

#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Packs an input, with offsets added to its counters and any angles given put in, and notes what they were before.
class PressShifter final : public FieldSink {
 public:
  explicit PressShifter(PressCounts offsets = {}, std::vector<std::int64_t> angles = {})
      : offsets_{std::move(offsets)}, new_angles_{std::move(angles)} {}

  void put(const FieldType& type, std::int64_t value) override {
    if (type.kind == FieldKind::presses) {
      const int offset = counts_.size() < offsets_.size() ? offsets_[counts_.size()] : 0;
      counts_.push_back(static_cast<int>(value));
      value = (value + offset) % Presses::cycle;
    } else if (type.kind == FieldKind::angle) {
      angles_.push_back(value);
      if (angles_.size() <= new_angles_.size()) value = new_angles_[angles_.size() - 1];
    }
    write_field(out_, type, value);
  }

  void put_bytes(ByteView bytes) override { out_.write_bytes(bytes); }

  [[nodiscard]] const PressCounts& counts() const { return counts_; }
  [[nodiscard]] const std::vector<std::int64_t>& angles() const { return angles_; }
  [[nodiscard]] Packed packed() const { return out_.to_packed(); }

 private:
  PressCounts offsets_;
  PressCounts counts_;
  std::vector<std::int64_t> new_angles_;
  std::vector<std::int64_t> angles_;
  BitWriter out_;
};

}  // namespace

PressCounts press_offsets(const Rules& rules, const Packed& from, const Packed& to) {
  PressShifter before;
  PressShifter after;
  rules.read_input(from, before);
  rules.read_input(to, after);
  PressCounts offsets = after.counts();
  for (std::size_t button = 0; button < std::min(offsets.size(), before.counts().size()); ++button) {
    offsets[button] = (offsets[button] + Presses::cycle - before.counts()[button]) % Presses::cycle;
  }
  return offsets;
}

Packed shift_presses(const Rules& rules, const Packed& input, const PressCounts& offsets) {
  if (std::ranges::all_of(offsets, [](int offset) { return offset == 0; })) return input;
  PressShifter shifter{offsets};
  rules.read_input(input, shifter);
  return shifter.packed();
}

LastingFields lasting_fields(Saver input) {
  PressShifter counter;
  input(counter);
  return {counter.counts(), counter.angles()};
}

Packed with_lasting_fields(Saver idle_input, LastingFields fields) {
  PressShifter shifter{std::move(fields.presses), std::move(fields.angles)};
  idle_input(shifter);
  return shifter.packed();
}

}  // namespace netcore::detail
