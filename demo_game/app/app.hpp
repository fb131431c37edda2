// The demo's window: a screen, the menu over it, and the loop that drives both.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "app/platform/controls.hpp"
#include "app/platform/sounds.hpp"
#include "app/platform/window.hpp"
#include "app/screens/game_screen.hpp"
#include "app/screens/menu.hpp"

namespace walk {

struct AppOptions {
  Plan plan;           ///< The first game...
  std::string replay;  ///< ...unless a file is to be shown.
  Preferences preferences;
  std::filesystem::path preferences_file;  ///< Empty to remember nothing.
  std::optional<SDL_Point> window_size;
  bool full_screen = false;
  bool autoplay = false;
  std::string trace;
};

class App {
 public:
  /// Throws if the window, the trace, the built-in server or the replay cannot be opened.
  explicit App(const AppOptions& options);

  /// Reads the keys, updates, draws, and waits for the next picture's turn. Returns false once the user has quit.
  /// Throws if the first game cannot be joined; later failures, and all in a page, are shown in the window.
  bool run_picture();
  /// Keeps the match going while a page is hidden.
  void run_unseen();
  /// One more picture, which is also saved.
  void save_picture(const std::string& path);
  /// For an end that the player did not choose in the window: the next start takes the same seats.
  void keep_seats();

  Window& window() { return window_; }
  /// Null unless a match is on.
  [[nodiscard]] const GameScreen* game() const { return dynamic_cast<const GameScreen*>(screen_.get()); }
  /// Whether the keys go to the walkers.
  [[nodiscard]] bool is_steering() const;
  /// Why the last screen ended, if none has followed it.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// The overlay's figures and the time that a picture takes, as lines of text.
  [[nodiscard]] std::string figures() const;

 private:
  [[nodiscard]] bool is_typing() const;
  Session* running_session();
  SDL_Keycode read_events();
  void draw(SDL_Keycode key);
  void draw_screen(Picture& picture);
  void grant(Menu::Wish wish);
  void start(std::unique_ptr<Session> session);
  void show(std::unique_ptr<Screen> screen);
  void remember();
  /// Runs a part of the screen's work, and turns what it throws into the failure page.
  template <class Work>
  void guard(Work work);

  std::optional<Trace> trace_;
  Window window_;
  Controls controls_;
  Sounds sounds_;
  Menu menu_;
  std::unique_ptr<Screen> screen_;
  Menu::Wish wish_;  // granted between pictures, when nothing refers to the old screen
  Preferences remembered_;
  std::filesystem::path preferences_file_;
  bool autoplay_;
  bool first_game_ = true;
  bool quit_ = false;
  std::string failure_;
  netcore::Time next_picture_;
  std::deque<netcore::Duration> own_work_;  // of the latest pictures
};

}  // namespace walk
