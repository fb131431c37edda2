#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "netcore/transport.hpp"

namespace netcore {

/// A value for each link, in the order of their ids. Values never move.
///
/// It is asked for every datagram. The ids of a thousand links stay in the cache, where a hash table's nodes would not.
template <class T>
class LinkMap {
 public:
  using Entry = std::pair<LinkId, std::unique_ptr<T>>;

  template <class... Arguments>
  T& add(LinkId link, Arguments&&... arguments) {
    if (find(link)) throw std::logic_error{"a transport gave two links the same id"};
    return *entries_.emplace(place_of(link), link, std::make_unique<T>(std::forward<Arguments>(arguments)...))->second;
  }

  [[nodiscard]] T* find(LinkId link) const {
    const auto place = place_of(link);
    return place != entries_.end() && place->first == link ? place->second.get() : nullptr;
  }

  void erase(LinkId link) {
    if (find(link)) entries_.erase(place_of(link));
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  [[nodiscard]] auto place_of(LinkId link) const { return std::ranges::lower_bound(entries_, link, {}, &Entry::first); }

  std::vector<Entry> entries_;
};

}  // namespace netcore
