// Values of one run-time type, sorted by id, in one array that callbacks read and write in place.
#pragma once

#include <span>
#include <vector>

#include "layout.hpp"

namespace netcore::c_api {

class ValueTable {
 public:
  explicit ValueTable(const Layout& layout) : layout_{&layout} {}
  ValueTable(const ValueTable&) = delete;
  // Of the same layout.
  ValueTable& operator=(const ValueTable& other);

  [[nodiscard]] std::span<const netcore_entity_id> ids() const { return ids_; }
  [[nodiscard]] netcore_entities view() const;
  [[nodiscard]] std::byte* at(std::size_t row) const { return values_.data() + row * layout_->size(); }

  // Null if there is none. Both are valid until a row is added or erased.
  [[nodiscard]] std::byte* find(netcore_entity_id id) const;
  [[nodiscard]] ValueRef* ref(netcore_entity_id id) const;

  // Adds the row if it is new. `value` must lie outside the table.
  void put(netcore_entity_id id, const void* value);
  // These return whether there was such a row.
  bool erase(netcore_entity_id id);
  bool erase_all(std::span<const netcore_entity_id> sorted);
  void clear();

 private:
  [[nodiscard]] std::size_t place(netcore_entity_id id) const;
  [[nodiscard]] bool holds(std::size_t row, netcore_entity_id id) const { return row < ids_.size() && ids_[row] == id; }
  void fit_values() { values_.resize(ids_.size() * layout_->size() + 1); }

  const Layout* layout_;
  std::vector<netcore_entity_id> ids_;
  mutable Bytes values_{std::byte{}};   // a byte too long, so that a value of an empty type has an address too
  mutable std::vector<ValueRef> refs_;  // by row, and filled in when asked for
  mutable std::size_t last_row_ = 0;    // most callers go through the rows in order
};

}  // namespace netcore::c_api
