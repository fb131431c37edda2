#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "netcore/detail/simulation.hpp"
#include "wire/record.hpp"

namespace netcore::detail {

// An entity whose smooth fields are laid out as numbers. Each kind of field has one rule for the way from one value to
// another: a line, the short way round, or the shortest arc. Interpolation and corrections both follow it.
class Pose {
 public:
  // A way from one pose to another, with `size` numbers. It can be scaled number by number.
  using Offset = std::vector<double>;

  void read(const Simulation& world, EntityId id);
  void write(Simulation& world, EntityId id);

  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  // False for another kind of entity, whose numbers mean other things. The poses given below must match.
  [[nodiscard]] bool matches(const Pose& other) const { return kinds_ == other.kinds_; }
  // It matches, and has not teleported since.
  [[nodiscard]] bool continues(const Pose& other) const { return teleports_ == other.teleports_ && matches(other); }
  [[nodiscard]] bool lies_at(const Pose& other) const { return numbers_ == other.numbers_; }
  [[nodiscard]] std::int64_t teleports() const { return teleports_; }

  // The places of the numbers that move in a line.
  [[nodiscard]] std::span<const std::size_t> lines() const { return lines_; }
  [[nodiscard]] double operator[](std::size_t place) const { return numbers_[place]; }
  [[nodiscard]] double& operator[](std::size_t place) { return numbers_[place]; }

  // Adds this share of the way from `from` to here.
  void add_way_from(const Pose& from, double share, Offset& offset) const;
  void move_by(const Offset& offset);
  // Goes back toward `from`, to lie at `fraction` of the way from there. Its other fields stay.
  void blend_from(const Pose& from, double fraction);
  // Whether the offset moves any field along its line by more than `distance`, or is no number.
  [[nodiscard]] bool is_jump(const Offset& offset, double distance) const;

 private:
  class Sink;

  // A smooth field, or the four that make up a rotation.
  struct Channel {
    FieldKind kind = FieldKind::fixed;
    std::uint32_t field = 0;
    std::uint32_t number = 0;
    std::int32_t per_unit = 1;
  };

  Record fields_;
  std::vector<FieldKind> kinds_;
  std::vector<Channel> channels_;
  std::vector<double> numbers_;  // an angle in turns; a rotation as its axis times its angle in radians
  std::vector<std::size_t> lines_;
  std::int64_t teleports_ = 0;
};

}  // namespace netcore::detail
