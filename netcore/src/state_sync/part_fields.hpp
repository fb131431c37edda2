// A part of a world as the fields that one viewer is sent.
#pragma once

#include <span>

#include "netcore/detail/simulation.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

using Fields = std::span<const std::int64_t>;

// Both return whether the part has fields that the clearance does not cover.
bool flatten(const Simulation& world, EntityId id, Record& fields, Audience clearance = full_clearance);
bool unflatten(Simulation& world, EntityId id, Fields fields, Audience clearance);

// Gives back what `flatten` made. It checks no range, as `coast` may leave one where `step` would have turned back.
class FlatSource : public WordSource {
 public:
  FlatSource(Fields fields, Audience viewer) : rest_{fields} { clearance = viewer; }
  FlatSource(const FlatSource&) = delete;
  FlatSource& operator=(const FlatSource&) = delete;
  virtual ~FlatSource() = default;

  std::int64_t get(const FieldType& type) override;
  [[nodiscard]] std::size_t most_left() const override { return rest_.size() * 8; }
  bool admits(Audience fields) override;
  [[nodiscard]] bool masked() const { return masked_; }

 private:
  std::uint64_t get_word(unsigned bits) override;

  Fields rest_;
  bool masked_ = false;
};

}  // namespace netcore::detail
