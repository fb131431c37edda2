// What a host tells friends, and who has come.
#pragma once

#include <string>

#include "app/play/hosting.hpp"
#include "app/screens/screen.hpp"

namespace walk {

class InvitePage {
 public:
  /// Returns the guest whom the host wants removed, or null.
  const netcore::PlayerListing* draw(Picture& picture, const Hosting& hosting);

 private:
  struct Way {
    SDL_Keycode key;
    const char* key_name;
    const char* title;
    std::string shown;
    std::string to_copy;  ///< Empty if there is no such way, and `shown` says why.
  };

  void draw_way(Picture& picture, const Way& way);

  std::string copied_;
};

}  // namespace walk
