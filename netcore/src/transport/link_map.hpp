#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "netcore/transport.hpp"
#include "platform/prefetch.hpp"

namespace netcore {

/// A value for each link, in the order of their ids. Values never move.
template <class T>
class LinkMap {
 public:
  using Entry = std::pair<LinkId, std::unique_ptr<T>>;

  template <class... Arguments>
  T& add(LinkId link, Arguments&&... arguments) {
    if (find(link)) throw std::logic_error{"a transport gave two links the same id"};
    if (cache_.size() <= 2 * entries_.size()) cache_.assign(2 * cache_.size(), {});
    return *entries_.emplace(place_of(link), link, std::make_unique<T>(std::forward<Arguments>(arguments)...))->second;
  }

  [[nodiscard]] T* find(LinkId link) const {
    Cached& cached = cached_for(link);
    if (cached.link != link || !cached.value) {
      const auto place = place_of(link);
      if (place == entries_.end() || place->first != link) return nullptr;
      cached = {link, place->second.get()};
    }
    return cached.value;
  }

  void prefetch(LinkId link) const {
    if (const T* value = find(link)) platform::prefetch(*value);
  }

  void erase(LinkId link) {
    if (!find(link)) return;
    cached_for(link) = {};
    entries_.erase(place_of(link));
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  struct Cached {
    LinkId link{};
    T* value = nullptr;
  };

  [[nodiscard]] Cached& cached_for(LinkId link) const {
    return cache_[static_cast<std::uint64_t>(link) & (cache_.size() - 1)];
  }
  [[nodiscard]] auto place_of(LinkId link) const { return std::ranges::lower_bound(entries_, link, {}, &Entry::first); }

  std::vector<Entry> entries_;
  // Every datagram asks, and the low bits of an id seldom clash, so most need no search. Its size is a power of two.
  mutable std::vector<Cached> cache_{1};
};

}  // namespace netcore
