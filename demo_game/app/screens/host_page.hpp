// What a host chooses before the game opens.
#pragma once

#include <optional>
#include <string>

#include "app/play/plan.hpp"
#include "app/screens/screen.hpp"

namespace walk {

class HostPage {
 public:
  /// Edits `choices`. Returns true when the host starts, and their own map, if they named one, is in them.
  bool draw(Picture& picture, Plan& choices, bool has_rendezvous);

 private:
  std::string map_file_;
  std::string trouble_;
};

}  // namespace walk
