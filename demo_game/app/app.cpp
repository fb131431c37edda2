#include "app/app.hpp"

#include <algorithm>
#include <iostream>

#include "app/platform/host.hpp"
#include "app/screens/replay_screen.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t timed_pictures = 1000;

// The digits go by their place, as some layouts reach them only with Shift.
SDL_Keycode key_of(const SDL_Keysym& key) {
  const bool is_digit = key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9;
  return is_digit ? SDLK_1 + (key.scancode - SDL_SCANCODE_1) : key.sym;
}

bool is_character(SDL_Keycode key) { return key >= SDLK_SPACE && key != SDLK_DELETE && key < SDLK_SCANCODE_MASK; }

}  // namespace

App::App(const AppOptions& options)
    : trace_{options.trace.empty() ? std::nullopt : std::optional<Trace>{options.trace}},
      window_{options.window_size},
      menu_{options.preferences, options.plan},
      remembered_{options.preferences},
      preferences_file_{options.preferences_file},
      autoplay_{options.autoplay} {
  if (options.full_screen) window_.set_full_screen(true);
  if (options.replay.empty()) {
    start(std::make_unique<Session>(options.plan));
  } else {
    show(std::make_unique<ReplayScreen>(options.replay));
  }
}

template <class Work>
void App::guard(Work work) {
  if (!screen_) return;
  try {
    work();
  } catch (const std::exception& error) {
    if (!in_browser && first_game_ && game() != nullptr && !game()->session().has_joined()) throw;
    failure_ = error.what();
    std::cerr << netcore::printable(failure_) << '\n';
    menu_.show_failure(failure_, game() != nullptr ? std::optional{game()->session().plan()} : std::nullopt);
    screen_.reset();
  }
}

bool App::run_picture() {
  draw(read_events());
  guard([this] { screen_->idle_until(netcore::now()); });  // without a GPU, drawing and presenting are both slow
  window_.present();
  grant(menu_.if_sure(std::exchange(wish_, {})));
  if (in_browser) return true;  // The browser sets the pace.

  // A display with vertical sync has done the waiting already, so the period is a little shorter than its own.
  const netcore::Duration period = netcore::Duration{970ms} / window_.refresh_rate();
  next_picture_ = std::max(next_picture_ + period, netcore::now());
  guard([this] { screen_->idle_until(next_picture_); });
  sleep_until(next_picture_);
  return !quit_;
}

void App::run_unseen() {
  controls_.release_keys();
  guard([this] {
    screen_->update(controls_, netcore::now());
    screen_->effects.take_sounds();
  });
}

bool App::is_typing() const { return ImGui::GetIO().WantTextInput || (screen_ && screen_->typing()); }

bool App::is_steering() const { return screen_ && screen_->steers() && !is_typing() && !menu_.is_open(); }

void App::save_picture(const std::string& path) {
  draw(SDLK_UNKNOWN);
  window_.save_png(path);
}

void App::keep_seats() {
  if (Session* session = running_session()) session->keep_seats();
}

Session* App::running_session() {
  auto* game = dynamic_cast<GameScreen*>(screen_.get());
  return game != nullptr ? &game->session() : nullptr;
}

// It stops at the first key that is not for walking or typing, so that each such key has a picture to act in.
SDL_Keycode App::read_events() {
  const bool typing = is_typing();
  const bool steering = is_steering();
  if (!steering) controls_.release_keys();

  while (const std::optional<SDL_Event> event = window_.poll()) {
    if (controls_.handle(*event, steering)) continue;
    if (event->type == SDL_QUIT) wish_ = Menu::Quit{};
    if (event->type == SDL_DROPFILE) {
      wish_ = Menu::OpenReplay{event->drop.file};
      SDL_free(event->drop.file);
    }
    if (event->type != SDL_KEYDOWN || event->key.repeat != 0) continue;

    const SDL_Keycode key = key_of(event->key.keysym);
    if (key == SDLK_F11) window_.set_full_screen(!window_.full_screen());
    if (!typing || !is_character(key)) return key;
    if ((event->key.keysym.mod & KMOD_CTRL) != 0) break;
  }
  return SDLK_UNKNOWN;
}

void App::draw(SDL_Keycode key) {
  const netcore::Time began = netcore::now();
  guard([&] { screen_->update(controls_, began); });
  window_.begin_picture();

  menu_.hosting = game() != nullptr ? game()->session().route().hosting() : std::nullopt;
  const bool in_menu = menu_.is_open();
  Picture picture{window_, *ImGui::GetBackgroundDrawList(), in_menu ? SDLK_UNKNOWN : key};
  picture.shown.hosts = menu_.hosting.has_value();
  if (screen_) draw_screen(picture);
  if (in_menu) {
    picture.key = key;
    Menu::Wish wish = menu_.draw(picture, controls_, screen_ != nullptr, began);
    if (!std::holds_alternative<std::monostate>(wish)) wish_ = std::move(wish);
    if (!menu_.is_open()) remember();
  }

  own_work_.push_back(netcore::now() - began);
  if (own_work_.size() > timed_pictures) own_work_.pop_front();
  window_.render();
  if (trace_) trace_->write(picture.shown);
}

void App::draw_screen(Picture& picture) {
  Rect area = Rect::of_window().inset(px(8), px(8));
  Rect bar = area.cut_top(px(32));
  area.cut_top(px(8));
  {
    const Rect button = bar.cut_left(px(96));
    const Panel panel{"menu button", button, {}};
    const bool escape = picture.key == SDLK_ESCAPE && !screen_->typing();
    if (key_button("menu", {.key = "Esc", .label = "Menu"}, button.size()) || escape) menu_.open();
  }
  bar.cut_left(px(12));
  screen_->draw(picture, bar, area);
  if (picture.wants_next_round && menu_.hosting) menu_.open_next_round();

  for (const Sound sound : screen_->effects.take_sounds()) {
    if (menu_.sound) sounds_.play(sound);
  }
}

void App::grant(Menu::Wish wish) {
  if (std::holds_alternative<std::monostate>(wish)) return;
  first_game_ = false;
  try {
    if (auto* plan = std::get_if<Plan>(&wish)) {
      screen_.reset();  // it may hold the port
      start(std::make_unique<Session>(std::move(*plan)));
    } else if (auto* session = std::get_if<std::unique_ptr<Session>>(&wish)) {
      start(std::move(*session));
    } else if (const auto* replay = std::get_if<Menu::OpenReplay>(&wish)) {
      show(std::make_unique<ReplayScreen>(replay->path));
    } else if (const auto* guest = std::get_if<Menu::RemoveGuest>(&wish)) {
      if (Session* playing = running_session()) playing->route().remove_guest(guest->player);
    } else if (const auto* order = std::get_if<Order>(&wish)) {
      if (Session* playing = running_session()) playing->route().give(*order);
    } else {
      quit_ = true;
    }
  } catch (const std::exception& error) {
    menu_.show_failure(error.what(), std::nullopt);
  }
  remember();
}

void App::start(std::unique_ptr<Session> session) {
  controls_.set_seats(session->plan().names.size());
  show(std::make_unique<GameScreen>(std::move(session), autoplay_));
}

void App::show(std::unique_ptr<Screen> screen) {
  screen_ = std::move(screen);
  failure_.clear();
  menu_.close();
}

void App::remember() {
  if (preferences_file_.empty() || std::exchange(remembered_, menu_.preferences) == menu_.preferences) return;
  try {
    save_preferences(preferences_file_, remembered_);
  } catch (const std::exception& error) {
    const std::string warning = std::string{"Your name and server were not saved: "} + error.what();
    std::cerr << netcore::printable(warning) << '\n';
    if (screen_) screen_->effects.announce(warning);
  }
}

std::string App::figures() const {
  if (own_work_.empty()) return "";
  std::vector<netcore::Duration> sorted{own_work_.begin(), own_work_.end()};
  std::sort(sorted.begin(), sorted.end());
  const auto percentile = [&sorted](std::size_t percent) {
    return widgets::decimal(std::chrono::duration<double, std::milli>{sorted[sorted.size() * percent / 100]}.count(),
                            2);
  };
  return (game() != nullptr ? game()->figures() : "") + "own work:   " + percentile(50) + " ms a picture (median), " +
         percentile(95) + " ms (95th percentile), drawing by SDL aside\n";
}

}  // namespace walk
