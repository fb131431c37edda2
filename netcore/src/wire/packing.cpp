#include "wire/packing.hpp"

#include <stdexcept>
#include <string>

#include "wire/field_list.hpp"

namespace netcore::detail {
namespace {

// Before the field's name is known.
class RangeError : public std::out_of_range {
 public:
  using std::out_of_range::out_of_range;
};

class PrivateFieldFinder final : public FieldSink {
 public:
  void put(const FieldType& /*type*/, std::int64_t /*value*/) override {}
  void put_bytes(ByteView /*bytes*/) override {}
  bool admits(Audience fields) override {
    found = found || !covers(clearance, fields);
    return !found;
  }

  bool found = false;
};

std::uint64_t above(std::int64_t low, std::int64_t value) {
  return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low);
}

// Even a range of one value takes a bit, so that no list can be longer than the bits that hold it.
unsigned width_of_range(const FieldType& type) { return std::max(1U, width_of(above(type.low, type.high))); }

std::int64_t read_unchecked(BitReader& in, const FieldType& type) {
  switch (type.kind) {
    case FieldKind::natural: return static_cast<std::int64_t>(in.read_natural());
    case FieldKind::integer: return unzigzag(in.read_natural());
    case FieldKind::fixed: return unzigzag(in.read_wide());
    case FieldKind::real64: return static_cast<std::int64_t>(in.read(64));
    default: return static_cast<std::int64_t>(in.read(width_of_range(type)) + static_cast<std::uint64_t>(type.low));
  }
}

void load_all(BitReader& in, Loader value) {
  BitSource source{in};
  value(source);
}

template <class Data>
bool unpacks(const Data& data, Loader value) {
  try {
    unpack(data, value);
    return true;
  } catch (const DecodeError&) {
    return false;
  }
}

BitWriter write_all(Saver value) {
  BitWriter out;
  BitSink sink{out};
  value(sink);
  return out;
}

}  // namespace

void fail_to_decode(const char* why) { throw DecodeError{why}; }

void check_before_saving(const FieldType& type, std::int64_t value) {
  if (!in_range(type, value)) throw RangeError{describe_range_fault("a field", type, value)};
}

// Names cost too much to follow on every save, so the value is saved a second time once it has failed.
void Saver::operator()(FieldSink& sink) const {
  try {
    save(value, sink);
  } catch (const RangeError&) {
    FieldList fields;
    save(value, fields);
    if (const std::optional<std::string> fault = fields.range_fault()) throw std::out_of_range{*fault};
    throw;
  }
}

void Loader::operator()(FieldSource& source) const {
  try {
    load(value, source);
  } catch (const DecodeError&) {
    throw;
  } catch (const std::exception& error) {
    throw DecodeError{error.what()};
  } catch (...) {
    fail_to_decode("a value refused to load");
  }
}

std::int64_t check_after_loading(const FieldType& type, std::int64_t value) {
  if (!in_range(type, value)) fail_to_decode("a value is outside its range");
  return value;
}

void write_field(BitWriter& out, const FieldType& type, std::int64_t value) {
  check_before_saving(type, value);
  switch (type.kind) {
    case FieldKind::natural: return out.write_natural(static_cast<std::uint64_t>(value));
    case FieldKind::integer: return out.write_natural(zigzag(value));
    case FieldKind::fixed: return out.write_wide(zigzag(value));
    case FieldKind::real64: return out.write(static_cast<std::uint64_t>(value), 64);
    default: return out.write(above(type.low, value), width_of_range(type));
  }
}

std::int64_t read_field(BitReader& in, const FieldType& type) {
  return check_after_loading(type, read_unchecked(in, type));
}

void write_blob(BitWriter& out, ByteView bytes) {
  out.write_natural(bytes.size());
  out.write_bytes(bytes);
}

Bytes read_blob(BitReader& in) {
  Bytes bytes(in.read_count(in.left() / 8));
  in.read_bytes(bytes);
  return bytes;
}

void write_next_id(BitWriter& out, EntityId previous, EntityId id) {
  out.write_natural(id.spawner.value - previous.spawner.value);
  out.write_natural(id.serial - (id.spawner == previous.spawner ? previous.serial : 0));
}

EntityId read_next_id(BitReader& in, EntityId previous) {
  const auto advance = [&in](std::uint32_t from) {
    return from + static_cast<std::uint32_t>(in.read_count(UINT32_MAX - from));
  };
  const PlayerId spawner{advance(previous.spawner.value)};
  return {spawner, advance(spawner == previous.spawner ? previous.serial : 0)};
}

bool withholds(Saver value, Audience clearance) {
  PrivateFieldFinder finder;
  finder.clearance = clearance;
  value(finder);
  return finder.found;
}

Bytes pack_bytes(Saver value) { return write_all(value).to_bytes(); }
Packed pack_bits(Saver value) { return write_all(value).to_packed(); }

void unpack(ByteView bytes, Loader value) {
  BitReader in{bytes};
  load_all(in, value);
  in.expect_end();
}

void unpack(const Packed& packed, Loader value) {
  BitReader in{packed};
  load_all(in, value);
  if (in.left() > 0) fail_to_decode("data is left over");
}

bool try_unpack(ByteView bytes, Loader value) { return unpacks(bytes, value); }
bool try_unpack(const Packed& packed, Loader value) { return unpacks(packed, value); }

}  // namespace netcore::detail
