// One of a game's types, described at run time. It stands in for `serialize`, and gives the same fields.
#pragma once

#include <string>
#include <vector>

#include "api.hpp"
#include "netcore/detail/fields.hpp"

namespace netcore::c_api {

// A netcore_field that has been checked.
struct Member {
  std::string name;
  netcore_field_type form = NETCORE_FIELD_BOOL;
  detail::FieldType type;
  std::size_t offset = 0;
  std::size_t size = 0;
  Audience audience = Audience::automatic;
  // Of a list.
  std::size_t capacity = 0;
  std::size_t stride = 0;
  std::vector<Member> element;
};

// The members of each kind of the type, which has one unless it starts with a NETCORE_FIELD_KIND.
// Throws std::invalid_argument, which names the field.
std::vector<std::vector<Member>> read_members(const netcore_type& type, const std::string& type_name);

class Layout {
 public:
  // Throws as `read_members` does.
  Layout(const netcore_type& type, const std::string& name);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::byte* blank() const { return kinds_.front().blank.data(); }
  [[nodiscard]] bool has_secrets() const { return has_secrets_; }

  void save(const std::byte* value, detail::FieldSink& sink) const;
  void load(std::byte* value, detail::FieldSource& source) const;

 private:
  struct Kind {
    std::vector<Member> members;
    Bytes blank;
  };

  [[nodiscard]] const Kind& kind_at(std::int64_t index) const;

  std::size_t size_;
  std::vector<Kind> kinds_;
  bool has_kinds_ = false;
  bool has_secrets_ = false;
};

// A value with its type. A Saver or a Loader points at one of these, so that must outlive it.
struct ValueRef {
  const Layout* layout = nullptr;
  std::byte* data = nullptr;

  [[nodiscard]] detail::Saver saver() const;
  [[nodiscard]] detail::Loader loader();
  [[nodiscard]] detail::Slot slot();
};

// A value of its own, which starts blank.
class Value {
 public:
  explicit Value(const Layout& layout) : Value{layout, layout.blank()} {}
  // Throws std::invalid_argument if `from` is null and the type is not empty.
  Value(const Layout& layout, const void* from);
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;

  [[nodiscard]] std::byte* data() const { return ref_.data; }
  [[nodiscard]] detail::Saver saver() const { return ref_.saver(); }
  [[nodiscard]] detail::Loader loader() { return ref_.loader(); }
  [[nodiscard]] detail::Slot slot() { return ref_.slot(); }
  [[nodiscard]] Bytes packed() const { return detail::pack_bytes(saver()); }

  void copy_from(const void* from);
  void copy_to(void* to) const;
  void append_to(Bytes& array) const;

 private:
  Bytes bytes_;
  ValueRef ref_;
};

}  // namespace netcore::c_api
