// The card that lies over the game when Esc is pressed.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/platform/host.hpp"
#include "app/platform/preferences.hpp"
#include "app/screens/browser.hpp"
#include "app/screens/host_page.hpp"
#include "app/screens/invite_page.hpp"
#include "app/screens/menu_parts.hpp"

namespace walk {

class Menu {
 public:
  struct OpenReplay {
    std::string path;
  };
  struct Quit {};
  struct RemoveGuest {
    PlayerId player;
    std::string name;
  };
  /// What the user has asked of the app: nothing yet, a game to start, one that has been joined, and so on.
  using Wish = std::variant<std::monostate, Plan, std::unique_ptr<Session>, OpenReplay, Quit, RemoveGuest, Order>;

  /// The flags' plan gives the first choices.
  Menu(Preferences remembered, Plan from_flags);

  void open();
  /// Only while hosting.
  void open_next_round();
  void close();
  /// Says what happened, and offers to try `retry` again.
  void show_failure(std::string cause, std::optional<Plan> retry);
  /// Passes a wish on, unless it would take the game from any of this machine's guests: then the menu asks first.
  Wish if_sure(Wish wish);
  [[nodiscard]] bool is_open() const { return page_ != Page::closed; }

  /// `can_resume` if there is a game behind the menu.
  Wish draw(Picture& picture, const Controls& controls, bool can_resume, netcore::Time now);

  Preferences preferences;
  bool sound = true;
  std::optional<Hosting> hosting;  ///< Of the game behind the menu.

 private:
  enum class Page : std::uint8_t { closed, home, browser, host, next_round, invite, replays, question, failure };

  Wish draw_page(Picture& picture, const Controls& controls, bool can_resume, netcore::Time now);
  Wish draw_choices(Picture& picture, bool can_resume);
  void draw_players(Picture& picture, const Controls& controls);
  void draw_settings(Picture& picture, const Controls& controls);
  Wish draw_browser(Picture& picture, netcore::Time now);
  Wish draw_host(Picture& picture);
  Wish draw_next_round(Picture& picture);
  Wish draw_invite(Picture& picture);
  Wish draw_question(Picture& picture, netcore::Time now);
  Wish draw_replays(Picture& picture);
  Wish draw_failure(Picture& picture);
  [[nodiscard]] Plan plan_for(Plan::Server server, int seats) const;

  Page page_ = Page::closed;
  Plan choices_;
  int seats_;
  bool record_ = !in_browser;
  std::vector<Map> maps_;
  std::optional<Browser> browser_;
  std::vector<std::filesystem::directory_entry> replays_;
  std::string replay_path_;
  HostPage host_page_;
  InvitePage invite_page_;
  Wish doubted_;          // until the question is answered
  bool is_sure_ = false;  // of the wish that is on its way
  std::string failure_;
  std::optional<Plan> retry_;
};

}  // namespace walk
