#pragma once

#include <cstdint>
#include <optional>

#include "wire/view_time.hpp"

namespace netcore::detail {

// Says, for one seat's inputs, which moment the player was looking at.
//
// The server turns such a claim into a lag, which holds until the next one. So a claim is made only where it is news:
// when the input has changed, or the lag has drifted. That of a press stands until the server has it, as the press may
// reach the server in a later input.
class ViewStamper {
 public:
  enum class Change : std::uint8_t { none, other, press };

  struct Stamp {
    std::optional<ViewTime> claim;    // to send with the input
    std::optional<std::int64_t> lag;  // what the server should make of the claims so far
  };

  // The game gave an input, with this moment on the screen.
  void note_input(ViewTime drawn, Change change);
  Stamp stamp(Tick tick, Tick acknowledged);

 private:
  [[nodiscard]] bool has_news(Tick tick, Tick acknowledged) const;

  // Since the last stamp.
  std::optional<ViewTime> drawn_;
  Change change_ = Change::none;

  std::optional<ViewTime> claim_;
  std::optional<std::int64_t> lag_;
  Tick claimed_at_;
  Tick pressed_at_;
};

}  // namespace netcore::detail
