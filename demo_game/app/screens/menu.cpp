#include "app/screens/menu.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "app/platform/host.hpp"

namespace walk {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_name_bytes = 48;
constexpr std::size_t max_path_bytes = 4096;
constexpr int most_bots_on_slider = 31;

// Named by the time, so that names sort by age. Empty if there is no folder to keep it in.
std::string new_replay_file() {
  const fs::path folder = replay_folder();
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return "";
  const std::time_t now = std::time(nullptr);
  std::array<char, 64> name{};
  std::strftime(name.data(), name.size(), "%Y-%m-%d_%H-%M-%S.replay", std::localtime(&now));
  return (folder / name.data()).string();
}

std::vector<fs::directory_entry> recorded_replays() {
  std::vector<fs::directory_entry> files;
  std::error_code missing;
  for (const fs::directory_entry& file : fs::directory_iterator{replay_folder(), missing}) {
    if (file.path().extension() == ".replay") files.push_back(file);
  }
  std::sort(files.rbegin(), files.rend());
  return files;
}

void label(const char* text) {
  ImGui::Spacing();
  const UsingFace font{Face::small};
  widgets::hint(text);
}

}  // namespace

Menu::Menu(Preferences remembered, Plan from_flags)
    : preferences{std::move(remembered)},
      choices_{std::move(from_flags)},
      seats_{std::max(static_cast<int>(choices_.names.size()), 1)} {
  for (const BuiltInMap& map : built_in_maps()) maps_.push_back(parse_map(map.text));
}

void Menu::open() {
  close();
  page_ = Page::home;
}

void Menu::close() {
  page_ = Page::closed;
  copied_.clear();
  browser_.reset();
  retry_.reset();  // it holds the lock on its seats
}

void Menu::show_failure(std::string cause, std::optional<Plan> retry) {
  close();
  page_ = Page::failure;
  failure_ = sentence(std::move(cause));
  retry_ = std::move(retry);
}

Plan Menu::plan_for(Plan::Server server, int seats) const {
  Plan plan{.server = server,
            .names = seat_names(preferences.name, seats),
            .replay_file = record_ ? new_replay_file() : "",
            .seats_folder = choices_.seats_folder,
            .bots = choices_.bots,
            .settings = choices_.settings};
  if (server == Plan::Server::lan) {
    plan.password = choices_.password;
    plan.room_password = choices_.room_password;
    plan.port = choices_.port;
  }
  return plan;
}

Menu::Wish Menu::draw(Picture& picture, const Controls& controls, bool can_resume, netcore::Time now) {
  const Rect window = Rect::of_window();
  const ImVec2 size = page_ == Page::failure ? ImVec2{px(560), px(230)} : ImVec2{px(700), px(is_narrow() ? 720 : 500)};
  const Rect most = window.inset(px(8), px(8));
  const Rect card = window.place({std::min(size.x, most.width()), std::min(size.y, most.height())}, middle);
  ImGui::SetNextWindowPos(window.min);
  ImGui::SetNextWindowSize(window.size());
  ImGui::Begin("menu", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRectFullScreen();
  canvas.AddRectFilled(window.min, window.max, widgets::faded(colour::backdrop, 0.78F));
  canvas.PopClipRect();
  draw_card(canvas, card.inset(-px(1), -px(1)), ImGui::GetColorU32(ImGuiCol_ButtonHovered));
  draw_card(canvas, card, colour::panel);

  const Rect inside = card.inset(px(28), px(24));
  ImGui::SetCursorScreenPos(inside.min);
  ImGui::BeginChild("page", inside.size());
  Wish wish = draw_page(picture, controls, can_resume, now);
  ImGui::EndChild();
  ImGui::End();
  return wish;
}

Menu::Wish Menu::draw_page(Picture& picture, const Controls& controls, bool can_resume, netcore::Time now) {
  if (page_ == Page::browser) return draw_browser(picture, now);
  if (page_ == Page::replays) return draw_replays(picture);
  if (page_ == Page::failure) return draw_failure(picture);

  picture.shown.screen = "menu";
  if (is_narrow()) {
    Wish wish = draw_choices(picture, can_resume);
    draw_settings(picture, controls);
    return wish;
  }
  ImGui::BeginChild("choices", {px(300), 0});
  Wish wish = draw_choices(picture, can_resume);
  ImGui::EndChild();
  ImGui::SameLine(0, px(36));
  ImGui::BeginChild("settings");
  draw_settings(picture, controls);
  ImGui::EndChild();
  return wish;
}

Menu::Wish Menu::draw_choices(Picture& picture, bool can_resume) {
  {
    const UsingFace font{Face::title};
    widgets::text("Walk");
  }
  widgets::hint("Collect gems in one world, kept in step in two ways at once.");
  ImGui::Dummy({0, px(14)});

  const auto choice = [&picture](SDL_Keycode key, const KeyButton& look) {
    return key_button(look.label.data(), look, {0, px(44)}) || picture.key == key;
  };
  Wish wish;
  if (can_resume && choice(SDLK_ESCAPE, {.key = "Esc", .label = "Back to the game", .lit = true})) close();
  if (choice(SDLK_p, {"P", "Play alone", "no network"})) wish = plan_for(Plan::Server::in_memory, seats_);
  if (!in_browser && choice(SDLK_h, {"H", "Host a game", "for your LAN"})) wish = plan_for(Plan::Server::lan, seats_);
  const bool join = choice(SDLK_j, {"J", "Join a game", in_browser ? "by address" : "LAN or address"});
  if (choice(SDLK_v, {"V", "Watch a game", "take no seat"}) || join) {
    browser_.emplace(plan_for(Plan::Server::remote, join ? seats_ : 0), preferences.last_server);
    page_ = Page::browser;
  }
  if (in_browser) return wish;
  if (choice(SDLK_r, {"R", "Open a replay"})) {
    replays_ = recorded_replays();
    page_ = Page::replays;
  }
  if (choice(SDLK_q, {"Q", "Quit"})) wish = Quit{};
  return wish;
}

void Menu::draw_settings(Picture& picture, const Controls& controls) {
  ImGui::PushItemWidth(-FLT_MIN);
  label("Your name");
  text_field("##name", "Player", preferences.name, max_name_bytes);
  picture.window.fonts().need(preferences.name);

  label("Players on this machine");
  const float seat_width = widgets::share_of_line(netcore::max_local_seats);
  for (int seats = 1; seats <= static_cast<int>(netcore::max_local_seats); ++seats) {
    if (seats > 1) ImGui::SameLine();
    if (widgets::choice(std::to_string(seats).c_str(), seats == seats_, {seat_width, 0})) seats_ = seats;
  }
  const auto seats = static_cast<std::size_t>(seats_);
  for (std::size_t seat = 0; seat < seats; ++seat) {
    const UsingFace font{Face::small};
    widgets::figure("Player " + std::to_string(seat + 1), controls.describe(seat, seats));
  }

  label(in_browser ? "When you play alone" : "When you play alone or host");
  const float map_width = widgets::share_of_line(static_cast<int>(maps_.size()));
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    const std::string name{built_in_maps()[i].name};
    if (widgets::choice(name.c_str(), maps_[i] == choices_.settings.map, {map_width, 0}))
      choices_.settings.map = maps_[i];
  }
  ImGui::SliderInt("##bots", &choices_.bots, 0, most_bots_on_slider, "Bots: %d", ImGuiSliderFlags_AlwaysClamp);

  label("Options");
  if (!in_browser) ImGui::Checkbox("Record a replay of the next game", &record_);
  ImGui::Checkbox("Sound", &sound);
  bool full_screen = picture.window.full_screen();
  if (!in_browser && ImGui::Checkbox("Full screen (F11)", &full_screen)) picture.window.set_full_screen(full_screen);
  if (!invite.empty()) {
    const KeyButton look{.key = "C", .label = copied_ == invite ? "The invite is copied" : "Copy this game's invite"};
    if ((key_button("invite", look, {0, px(30)}) || picture.key == SDLK_c) && SDL_SetClipboardText(invite.c_str()) == 0)
      copied_ = invite;
  }
  ImGui::PopItemWidth();
}

Menu::Wish Menu::draw_browser(Picture& picture, netcore::Time now) {
  if (!browser_->draw(picture, now)) {
    open();
    return {};
  }
  std::unique_ptr<Session> session = browser_->take_joined();
  if (!session) return {};
  preferences.last_server = session->plan().address;
  return session;
}

Menu::Wish Menu::draw_replays(Picture& picture) {
  picture.shown.screen = "replays";
  if (page_heading(picture, "Open a replay")) open();

  std::vector<Row> rows;
  for (const fs::directory_entry& file : replays_) {
    std::error_code gone;
    const std::uintmax_t size = file.file_size(gone);
    rows.push_back({file.path().stem().string(), gone ? "" : widgets::bytes_text(static_cast<double>(size))});
  }
  const auto row = pick_row(picture, rows, "Games that you start from the menu are recorded, and listed here.", px(44));

  ImGui::Spacing();
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(10), px(8)});
  ImGui::SetNextItemWidth(-px(120));
  text_field("##path", "The path of another file, or drop one on the window", replay_path_, max_path_bytes);
  picture.window.fonts().need(replay_path_);
  ImGui::SameLine();
  const bool clicked = key_button("open", {.key = "Enter", .label = "Open", .lit = !replay_path_.empty()}, {});
  ImGui::PopStyleVar();

  if (row) return OpenReplay{replays_[*row].path().string()};
  if ((clicked || is_enter(picture.key)) && !replay_path_.empty()) return OpenReplay{replay_path_};
  return {};
}

Menu::Wish Menu::draw_failure(Picture& picture) {
  picture.shown.screen = "failure";
  picture.window.fonts().need(failure_);
  {
    const UsingFace font{Face::heading};
    widgets::text(retry_ ? "The game has stopped" : "That did not work", widgets::bad_colour);
  }
  ImGui::BeginChild("cause", {0, -px(46)});
  widgets::text(failure_);
  ImGui::EndChild();

  const ImVec2 size{widgets::share_of_line(2), px(40)};
  if (key_button("menu", {.key = "Esc", .label = "Back to the menu"}, size) || picture.key == SDLK_ESCAPE) open();
  if (!retry_) return {};
  ImGui::SameLine();
  if (!key_button("retry", {.key = "Enter", .label = "Try again", .lit = true}, size) && !is_enter(picture.key))
    return {};
  if (!retry_->replay_file.empty()) retry_->replay_file = new_replay_file();
  return *retry_;
}

}  // namespace walk
