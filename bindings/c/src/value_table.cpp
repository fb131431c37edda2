#include "value_table.hpp"

#include <algorithm>
#include <cstring>

namespace netcore::c_api {

ValueTable& ValueTable::operator=(const ValueTable& other) {
  if (this == &other) return *this;
  ids_ = other.ids_;
  values_ = other.values_;
  return *this;
}

netcore_entities ValueTable::view() const { return {ids_.data(), at(0), static_cast<std::uint32_t>(ids_.size())}; }

std::size_t ValueTable::place(netcore_entity_id id) const {
  if (holds(last_row_ + 1, id)) return ++last_row_;
  if (holds(last_row_, id)) return last_row_;
  return last_row_ = static_cast<std::size_t>(std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin());
}

std::byte* ValueTable::find(netcore_entity_id id) const {
  const std::size_t row = place(id);
  return holds(row, id) ? at(row) : nullptr;
}

ValueRef* ValueTable::ref(netcore_entity_id id) const {
  const std::size_t row = place(id);
  if (!holds(row, id)) return nullptr;
  if (refs_.size() < ids_.size()) refs_.resize(ids_.size());
  return &(refs_[row] = {layout_, at(row)});
}

void ValueTable::put(netcore_entity_id id, const void* value) {
  const std::size_t row = place(id);
  if (!holds(row, id)) {
    ids_.insert(ids_.begin() + static_cast<std::ptrdiff_t>(row), id);
    fit_values();
    std::memmove(at(row + 1), at(row), (ids_.size() - row - 1) * layout_->size());
  }
  if (layout_->size() > 0) std::memmove(at(row), value, layout_->size());
}

bool ValueTable::erase(netcore_entity_id id) { return erase_all({&id, 1}); }

bool ValueTable::erase_all(std::span<const netcore_entity_id> sorted) {
  if (sorted.empty()) return false;
  const std::size_t before = ids_.size();
  std::size_t kept = place(sorted.front());
  for (std::size_t row = kept; row < before; ++row) {
    if (std::binary_search(sorted.begin(), sorted.end(), ids_[row])) continue;
    ids_[kept] = ids_[row];
    std::memmove(at(kept++), at(row), layout_->size());
  }
  ids_.resize(kept);
  fit_values();
  return kept < before;
}

void ValueTable::clear() {
  ids_.clear();
  fit_values();
}

}  // namespace netcore::c_api
