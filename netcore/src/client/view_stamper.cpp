#include "client/view_stamper.hpp"

#include <algorithm>
#include <cstdlib>

namespace netcore::detail {

void ViewStamper::note_input(ViewTime drawn, Change change) {
  if (change_ != Change::press || change == Change::press) drawn_ = drawn;
  change_ = std::max(change_, change);
}

bool ViewStamper::has_news(Tick tick, Tick acknowledged) const {
  if (!drawn_) return false;
  if (!lag_ || change_ == Change::press) return true;
  if (pressed_at_ > acknowledged) return false;
  return change_ == Change::other || std::abs(view_time_of(tick) - *drawn_ - *lag_) > view_steps_per_tick / 2;
}

ViewStamper::Stamp ViewStamper::stamp(Tick tick, Tick acknowledged) {
  if (has_news(tick, acknowledged)) {
    // The server tells a new claim from a repeated one by its moment.
    claim_ = drawn_ == claim_ ? *drawn_ + 1 : *drawn_;
    lag_ = view_time_of(tick) - *claim_;
    claimed_at_ = tick;
    if (change_ == Change::press) pressed_at_ = tick;
  }
  drawn_.reset();
  change_ = Change::none;
  return {claimed_at_ > acknowledged ? claim_ : std::nullopt, lag_};
}

}  // namespace netcore::detail
