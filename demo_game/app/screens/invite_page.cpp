#include "app/screens/invite_page.hpp"

#include "app/screens/menu_parts.hpp"

namespace walk {

const netcore::PlayerListing* InvitePage::draw(Picture& picture, const Hosting& hosting) {
  picture.shown.screen = "invite";
  const std::string no_code = hosting.has_rendezvous
                                  ? "The rendezvous server has not answered yet."
                                  : "For a code, name a rendezvous server in the menu before you host.";
  const std::string no_link = "No page is served. scripts/web builds one for the next game that you host.";
  const std::string page = hosting.link.substr(0, hosting.link.find('#'));
  draw_way(picture,
           {SDLK_c, "C", "Join code, from anywhere", hosting.code.empty() ? no_code : hosting.code, hosting.code});
  draw_way(picture, {SDLK_a, "A", "Address, on your network", hosting.invite.address, to_string(hosting.invite)});
  draw_way(picture, {SDLK_l, "L", "Link, for a browser on your network", page.empty() ? no_link : page, hosting.link});

  label("Guests");
  std::vector<Row> rows;
  rows.reserve(hosting.guests.size());
  for (const netcore::PlayerListing& guest : hosting.guests) {
    rows.push_back({"Remove " + guest.name, guest.connected ? widgets::duration_text(guest.round_trip) : "away"});
  }
  const auto row = pick_row(picture, rows, "Nobody has come yet.", 0);
  return row ? &hosting.guests[*row] : nullptr;
}

void InvitePage::draw_way(Picture& picture, const Way& way) {
  label(way.title);
  if (way.to_copy.empty()) return widgets::hint(way.shown);
  const KeyButton look{.key = way.key_name, .label = way.shown, .detail = copied_ == way.to_copy ? "copied" : "copy"};
  const bool pressed = key_button(way.title, look, {0, px(36)}) || picture.key == way.key;
  if (pressed && SDL_SetClipboardText(way.to_copy.c_str()) == 0) copied_ = way.to_copy;
}

}  // namespace walk
