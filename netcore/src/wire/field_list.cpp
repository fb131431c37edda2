#include "wire/field_list.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "netcore/text.hpp"

namespace netcore::detail {
namespace {

template <class... Arguments>
std::string digits(Arguments... arguments) {
  std::array<char, 40> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

// Five decimals are the fewest that tell all 1/65,536ths apart.
std::string show_fixed(std::int64_t raw) {
  std::string text = digits(static_cast<double>(raw) / 65536, std::chars_format::fixed, 5);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

// Two NaNs can differ, and then so do the hashes.
template <class Real, class Bits>
std::string show_real(Bits bits) {
  const auto value = std::bit_cast<Real>(bits);
  return std::isnan(value) ? "nan(0x" + digits(bits, 16) + ")" : digits(value);
}

std::string show_number(const FieldType& type, std::int64_t value) {
  switch (type.kind) {
    case FieldKind::quantized: return digits(static_cast<double>(value) / type.per_unit);
    case FieldKind::flag: return value != 0 ? "true" : "false";
    case FieldKind::natural: return digits(static_cast<std::uint64_t>(value));
    case FieldKind::fixed: return show_fixed(value);
    case FieldKind::real32: return show_real<float>(static_cast<std::uint32_t>(value));
    case FieldKind::real64: return show_real<double>(static_cast<std::uint64_t>(value));
    default: return digits(value);
  }
}

bool is_bookkeeping(std::string_view name) { return name == "size" || name == "present" || name == "kind"; }

}  // namespace

void FieldList::put(const FieldType& type, std::int64_t value) {
  if (std::exchange(is_masking_, false)) return fields_.push_back({"(hidden)", NamedField::Form::number, {}});
  if (!outlier_ && !in_range(type, value)) outlier_ = Outlier{fields_.size(), type, value};
  add_unnamed(NamedField::Form::number, show_number(type, value));
}

std::optional<std::string> FieldList::range_fault() const {
  if (!outlier_) return std::nullopt;
  return describe_range_fault(fields_.at(outlier_->field).path, outlier_->type, outlier_->value);
}

std::string describe_range_fault(const std::string& field, const FieldType& type, std::int64_t value) {
  return field + " holds " + digits(value) + ", outside its declared range of " + digits(type.low) + " to " +
         digits(type.high);
}

void FieldList::put_bytes(ByteView bytes) {
  add_unnamed(NamedField::Form::bytes, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void FieldList::put_text(const std::string& text) {
  // The archive has just put the text's size, which tells a reader nothing.
  if (!fields_.empty()) fields_.pop_back();
  add_unnamed(NamedField::Form::text, text);
}

void FieldList::enter(const char* name) {
  Scope& parent = scopes_.back();
  std::string label = name;
  if (!is_bookkeeping(label)) ++parent.places;
  // A std::array of structs repeats its names in one scope.
  if (const int earlier = parent.names[label]++; earlier > 0) label += '#' + std::to_string(earlier);
  scopes_.push_back({child_path(label)});
}

void FieldList::enter_element(std::size_t index) {
  ++scopes_.back().places;
  scopes_.push_back({scopes_.back().path + '[' + std::to_string(index) + ']'});
}

void FieldList::leave() {
  Scope& scope = scopes_.back();
  const bool holds_one_value = scope.places == 1 && scope.last_unnamed < fields_.size();
  if (holds_one_value) fields_[scope.last_unnamed].path = std::move(scope.path);
  scopes_.pop_back();
}

// A flag follows in place of the fields that are left out.
bool FieldList::admits(Audience fields) {
  is_masking_ = !covers(clearance, fields);
  return !is_masking_;
}

void FieldList::note_alternative(const std::type_info& held) {
  if (!first_alternative_) first_alternative_ = &held;
}

std::string FieldList::child_path(const std::string& label) const {
  const std::string& parent = scopes_.back().path;
  return parent.empty() ? label : parent + '.' + label;
}

void FieldList::add_unnamed(NamedField::Form form, std::string value) {
  Scope& scope = scopes_.back();
  scope.last_unnamed = fields_.size();
  fields_.push_back({child_path('#' + std::to_string(scope.places++)), form, std::move(value)});
}

}  // namespace netcore::detail
