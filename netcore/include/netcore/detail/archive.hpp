// The cereal archives that turn `serialize` functions into fields.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <cereal/cereal.hpp>

#include "netcore/detail/field_checks.hpp"
#include "netcore/detail/fields.hpp"

namespace netcore::detail {

class Writer : public cereal::OutputArchive<Writer> {
 public:
  explicit Writer(FieldSink& sink) : OutputArchive{this}, sink_{&sink} {}

  template <class... T>
  Writer& operator()(T&&... values) {
    if constexpr ((check_serialize<std::remove_cvref_t<T>, Writer>() && ...)) {
      OutputArchive::operator()(std::forward<T>(values)...);
    }
    return *this;
  }

  // cereal's own would skip the check.
  template <class T>
  Writer& operator&(T&& value) {
    return (*this)(std::forward<T>(value));
  }
  template <class T>
  Writer& operator<<(T&& value) {
    return (*this)(std::forward<T>(value));
  }

  [[nodiscard]] FieldSink& sink() const { return *sink_; }

  // What could never be read back must not be stored.
  void descend() {
    if (++depth_ > max_nesting) throw std::length_error{"values are nested too deeply"};
  }
  void ascend() { --depth_; }

 private:
  FieldSink* sink_;
  int depth_ = 0;
};

class Reader : public cereal::InputArchive<Reader> {
 public:
  explicit Reader(FieldSource& source) : InputArchive{this}, source_{&source} {}

  template <class... T>
  Reader& operator()(T&&... values) {
    if constexpr ((check_serialize<std::remove_cvref_t<T>, Reader>() && ...)) {
      InputArchive::operator()(std::forward<T>(values)...);
    }
    return *this;
  }

  template <class T>
  Reader& operator&(T&& value) {
    return (*this)(std::forward<T>(value));
  }
  template <class T>
  Reader& operator>>(T&& value) {
    return (*this)(std::forward<T>(value));
  }

  [[nodiscard]] FieldSource& source() const { return *source_; }

  void descend() {
    if (++depth_ > source_->nesting_limit) fail_to_decode("values are nested too deeply");
  }
  void ascend() { --depth_; }

 private:
  FieldSource* source_;
  int depth_ = 0;
};

template <class T>
inline constexpr bool nests = std::is_class_v<T>;
template <class T>
inline constexpr bool nests<cereal::NameValuePair<T>> = false;

template <class Archive>
concept OwnArchive = std::is_same_v<Archive, Writer> || std::is_same_v<Archive, Reader>;

template <OwnArchive Archive, class T>
void prologue(Archive& archive, const T& /*value*/) {
  if constexpr (nests<T>) archive.descend();
}

template <OwnArchive Archive, class T>
void epilogue(Archive& archive, const T& /*value*/) {
  if constexpr (nests<T>) archive.ascend();
}

// Moves one field either way. cereal's other archives see a plain value.
template <class Archive, class T>
void transfer(Archive& archive, const FieldType& type, T& value) {
  if constexpr (std::is_same_v<Archive, Writer>) {
    archive.sink().put(type, static_cast<std::int64_t>(value));
  } else if constexpr (std::is_same_v<Archive, Reader>) {
    value = static_cast<T>(archive.source().get(type));
  } else {
    archive(value);
  }
}

// Whether char has a sign differs between processors.
template <class T>
using Portable = std::conditional_t<std::is_same_v<T, char>, unsigned char, T>;

template <class T>
constexpr FieldType type_of() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<T, bool>) {
    return {FieldKind::flag, 0, 1};
  } else if constexpr (sizeof(T) == 1) {
    return {FieldKind::ranged, Limits::min(), Limits::max()};
  } else if constexpr (sizeof(T) == sizeof(std::int64_t)) {
    return {Limits::is_signed ? FieldKind::integer : FieldKind::natural};
  } else {
    return {Limits::is_signed ? FieldKind::integer : FieldKind::natural, Limits::min(), Limits::max()};
  }
}

inline constexpr FieldType float_type{FieldKind::real32, 0, UINT32_MAX};
inline constexpr FieldType double_type{FieldKind::real64};
inline constexpr FieldType size_type{FieldKind::natural, 0, UINT32_MAX};

template <class T>
requires std::is_arithmetic_v<T>
void save(Writer& writer, const T& value) {
  if constexpr (std::is_same_v<T, float>) {
    writer.sink().put(float_type, std::bit_cast<std::uint32_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    writer.sink().put(double_type, std::bit_cast<std::int64_t>(value));
  } else {
    writer.sink().put(type_of<Portable<T>>(), static_cast<std::int64_t>(static_cast<Portable<T>>(value)));
  }
}

template <class T>
requires std::is_arithmetic_v<T>
void load(Reader& reader, T& value) {
  if constexpr (std::is_same_v<T, float>) {
    value = std::bit_cast<float>(static_cast<std::uint32_t>(reader.source().get(float_type)));
  } else if constexpr (std::is_floating_point_v<T>) {
    value = std::bit_cast<double>(reader.source().get(double_type));
  } else {
    transfer(reader, type_of<Portable<T>>(), value);
  }
}

// Whether a group of `only_for` fields follows. One that is left out still takes a bit, so that no list can be longer
// than the bits that hold it.
template <class Archive>
bool admits(Archive& archive, Audience fields) {
  if constexpr (std::is_same_v<Archive, Writer>) {
    if (archive.sink().admits(fields)) return true;
    archive.sink().put(type_of<bool>(), 0);
    return false;
  } else if constexpr (std::is_same_v<Archive, Reader>) {
    if (archive.source().admits(fields)) return true;
    archive.source().get(type_of<bool>());
    return false;
  } else {
    if constexpr (requires { archive.note_secret(); }) archive.note_secret();
    return true;
  }
}

template <class T>
void save(Writer& writer, const cereal::NameValuePair<T>& named) {
  writer.sink().enter(named.name);
  writer(named.value);
  writer.sink().leave();
}

template <class T>
void load(Reader& reader, cereal::NameValuePair<T>& named) {
  reader(named.value);
}

inline void save_named(Writer& writer, const char* name, const FieldType& type, std::size_t value) {
  writer.sink().enter(name);
  writer.sink().put(type, static_cast<std::int64_t>(value));
  writer.sink().leave();
}

inline std::size_t load_size(Reader& reader) {
  const auto size = static_cast<std::size_t>(reader.source().get(size_type));
  if (size > reader.source().most_left()) fail_to_decode("a size is larger than the data that follows it");
  return size;
}

template <class T>
void save(Writer& writer, const cereal::SizeTag<T>& tag) {
  save_named(writer, "size", size_type, static_cast<std::size_t>(tag.size));
}

template <class T>
void load(Reader& reader, cereal::SizeTag<T>& tag) {
  tag.size = load_size(reader);
}

}  // namespace netcore::detail

CEREAL_SETUP_ARCHIVE_TRAITS(netcore::detail::Reader, netcore::detail::Writer)

namespace netcore::detail {

template <class T>
Saver saver_at(const T* value) {
  return {value, [](const void* erased, FieldSink& sink) { Writer{sink}(*static_cast<const T*>(erased)); }};
}

template <class T>
Saver saver(const T& value) {
  return saver_at(&value);
}

template <class T>
Loader loader(T& value) {
  return {&value, [](void* erased, FieldSource& source) { Reader{source}(*static_cast<T*>(erased)); }};
}

template <class T>
Slot slot(T& value) {
  return {saver(value), loader(value), [](const Packed& packed) {
            const auto other = std::make_unique<T>();
            return try_unpack(packed, loader(*other));
          }};
}

}  // namespace netcore::detail
