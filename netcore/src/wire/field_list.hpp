// A value's fields by name, for people to read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {

struct NamedField {
  enum class Form : std::uint8_t { number, text, bytes };

  std::string path;  // "position.x", "items[2].count"; no two in one list are the same
  Form form = Form::number;
  std::string value;  // a number in digits; text and bytes as they are
};

class FieldList final : public FieldSink {
 public:
  FieldList() : scopes_(1) {}

  void put(const FieldType& type, std::int64_t value) override;
  void put_bytes(ByteView bytes) override;
  void put_text(const std::string& text) override;
  void enter(const char* name) override;
  void enter_element(std::size_t index) override;
  void leave() override;
  bool admits(Audience fields) override;
  void note_alternative(const std::type_info& held) override;

  [[nodiscard]] const std::vector<NamedField>& fields() const { return fields_; }
  // Null if the value has no variant.
  [[nodiscard]] const std::type_info* first_alternative() const { return first_alternative_; }
  [[nodiscard]] std::vector<NamedField> take() { return std::move(fields_); }
  // What is wrong with the first field that is outside its range.
  [[nodiscard]] std::optional<std::string> range_fault() const;

 private:
  struct Scope {
    std::string path;
    std::size_t places = 0;  // of its children, but for a container's own "size", "present" and "kind"
    std::size_t last_unnamed = SIZE_MAX;
    std::map<std::string, int> names;
  };

  struct Outlier {
    std::size_t field = 0;
    FieldType type;
    std::int64_t value = 0;
  };

  [[nodiscard]] std::string child_path(const std::string& label) const;
  void add_unnamed(NamedField::Form form, std::string value);

  std::vector<Scope> scopes_;
  std::vector<NamedField> fields_;
  std::optional<Outlier> outlier_;
  bool is_masking_ = false;
  const std::type_info* first_alternative_ = nullptr;
};

std::string describe_range_fault(const std::string& field, const FieldType& type, std::int64_t value);

}  // namespace netcore::detail
