#pragma once

#include <optional>

#include "netcore/detail/simulation.hpp"
#include "wire/messages.hpp"

namespace netcore::detail {

// Saves the confirmed world for a relay room, which has none of its own to give to those who join late.
class KeyframeUploader {
 public:
  void receive(const msg::KeyframeRequest& request);
  // Call with each confirmed world. An offer, if this is the one that was asked for.
  std::optional<msg::KeyframeOffer> offer(const Simulation& world);
  [[nodiscard]] std::optional<msg::KeyframePiece> answer(const msg::KeyframeFetch& fetch) const;

 private:
  std::optional<Tick> wanted_;
  Bytes keyframe_;
};

}  // namespace netcore::detail
