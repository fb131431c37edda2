// A value, seen as a run of fields. Packing, hashing, deltas, diffs and blending are all compiled code behind these
// two interfaces, so a game's types instantiate one writer and one reader and nothing else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <typeinfo>

#include "netcore/game.hpp"
#include "netcore/types.hpp"

namespace netcore::detail {

inline constexpr int max_nesting = 64;

enum class FieldKind : std::uint8_t {
  flag,
  ranged,   // takes just the bits that its range needs
  presses,  // a ranged field that counts key presses
  natural,  // unsigned; small values take few bits
  integer,  // signed; small magnitudes take few bits
  fixed,    // an integer that counts 1/65,536ths
  real32,   // the bits of a float
  real64,   // the bits of a double
  // These are packed as `ranged` is.
  quantized,  // counts steps of 1 / `per_unit`
  angle,      // its range is one turn
  rotation,   // one of the three smallest parts of a quaternion; the three follow a `ranged` that names the largest
};

// Whether `low` comes after `high`.
constexpr bool wraps(FieldKind kind) { return kind == FieldKind::angle || kind == FieldKind::presses; }

struct FieldType {
  FieldKind kind = FieldKind::integer;
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
  std::int32_t per_unit = 1;
  bool teleports = false;  // a ranged field that counts an entity's teleports
};

constexpr bool in_range(const FieldType& type, std::int64_t value) { return value >= type.low && value <= type.high; }

constexpr bool is_private(Audience audience) {
  return audience == Audience::team || audience == Audience::owner || audience == Audience::nobody;
}

// A clearance is the narrowest audience whose fields a viewer is sent: `everyone`, `team`, `owner` or `nobody`.
inline constexpr Audience full_clearance = Audience::nobody;
constexpr bool covers(Audience clearance, Audience fields) { return !is_private(fields) || clearance >= fields; }

class FieldSink {
 public:
  virtual void put(const FieldType& type, std::int64_t value) = 0;
  virtual void put_bytes(ByteView bytes) = 0;
  // Asked before each group of `only_for` fields. On false the whole group is skipped.
  virtual bool admits(Audience fields) { return covers(clearance, fields); }

  // For sinks that name fields.
  virtual void put_text(const std::string& text) { put_bytes(std::as_bytes(std::span{text})); }
  virtual void enter(const char* /*name*/) {}
  virtual void enter_element(std::size_t /*index*/) {}
  virtual void leave() {}
  virtual void note_alternative(const std::type_info& /*held*/) {}  // of a variant

  Audience clearance = full_clearance;

 protected:
  ~FieldSink() = default;
};

// Throws DecodeError when it runs out, or when a value is outside its type's range.
class FieldSource {
 public:
  virtual std::int64_t get(const FieldType& type) = 0;
  virtual void get_bytes(std::span<std::byte> bytes) = 0;
  // No more elements, or bytes, than this can follow.
  [[nodiscard]] virtual std::size_t most_left() const = 0;
  // As FieldSink's. Fields that are skipped keep the values that they have.
  virtual bool admits(Audience fields) { return covers(clearance, fields); }

  Audience clearance = full_clearance;
  int nesting_limit = max_nesting;

 protected:
  ~FieldSource() = default;
};

// A value of any serializable type, by reference.
struct Saver {
  const void* value;
  void (*save)(const void*, FieldSink&);

  // Throws std::out_of_range, which names the field, if the sink finds one outside its range.
  void operator()(FieldSink& sink) const;
};

struct Loader {
  void* value;
  void (*load)(void*, FieldSource&);

  // Whatever the type's own code throws comes out as a DecodeError.
  void operator()(FieldSource& source) const;
};

// A value packed to the bit. Short ones, such as inputs, need no allocation.
struct Packed {
  std::string bytes;
  std::size_t bits = 0;

  friend bool operator==(const Packed&, const Packed&) = default;
};

// A value to load and then save.
struct Slot {
  Saver save;
  Loader load;
  bool (*loads)(const Packed&);  // into another value of its type
};

Bytes pack_bytes(Saver value);
Packed pack_bits(Saver value);
// Both throw DecodeError unless the value takes up all that is given.
void unpack(ByteView bytes, Loader value);
void unpack(const Packed& packed, Loader value);
// The same, but they return false.
bool try_unpack(ByteView bytes, Loader value);
bool try_unpack(const Packed& packed, Loader value);

[[noreturn]] void fail_to_decode(const char* why);

}  // namespace netcore::detail
