#include "app/screens/menu.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "app/platform/host.hpp"
#include "cli/text.hpp"

namespace walk {
namespace {

namespace fs = std::filesystem;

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

void Menu::open_next_round() {
  host_page_.open(hosting->round_seconds);
  page_ = Page::next_round;
}

void Menu::close() {
  page_ = Page::closed;
  invite_page_ = {};
  doubted_ = {};
  browser_.reset();
  retry_.reset();  // it holds the lock on its seats
}

void Menu::show_failure(std::string cause, std::optional<Plan> retry) {
  close();
  page_ = Page::failure;
  failure_ = sentence(std::move(cause));
  retry_ = std::move(retry);
}

Menu::Wish Menu::if_sure(Wish wish) {
  const bool is_harmless = std::holds_alternative<std::monostate>(wish) || std::holds_alternative<Order>(wish);
  const bool has_guests = hosting && std::ranges::any_of(hosting->guests, &netcore::PlayerListing::connected);
  const bool removes = std::holds_alternative<RemoveGuest>(wish);
  if (std::exchange(is_sure_, false) || is_harmless || !(has_guests || removes)) return wish;
  close();
  page_ = Page::question;
  doubted_ = std::move(wish);
  return {};
}

Plan Menu::plan_for(Plan::Server server, int seats) const {
  Plan plan{.server = server,
            .rendezvous = std::string{netcore::cli::trimmed(preferences.rendezvous)},
            .names = preferences.seat_names(seats),
            .mode = choices_.mode,
            .replay_file = record_ ? new_replay_file() : "",
            .seats_folder = choices_.seats_folder,
            .bots = choices_.bots,
            .settings = choices_.settings};
  if (server == Plan::Server::lan) {
    plan.password = choices_.password;
    plan.room_password = choices_.room_password;
    plan.port = choices_.port;
    plan.title = choices_.title;
    plan.listed = choices_.listed;
    plan.settings.waiting_room = true;
  }
  return plan;
}

Menu::Wish Menu::draw(Picture& picture, const Controls& controls, bool can_resume, netcore::Time now) {
  const Rect window = Rect::of_window();
  const bool is_brief = page_ == Page::failure || page_ == Page::question;
  const ImVec2 size = is_brief ? ImVec2{px(560), px(230)} : ImVec2{px(700), px(is_narrow() ? 720 : 500)};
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
  if (page_ == Page::host) return draw_host(picture);
  if (page_ == Page::next_round) return draw_next_round(picture);
  if (page_ == Page::invite) return draw_invite(picture);
  if (page_ == Page::question) return draw_question(picture, now);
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
  ImGui::Dummy({0, px(4)});

  const auto choice = [&](SDL_Keycode key, const KeyButton& look, float width = 0) {
    return key_button(look.label.data(), look, {width, px(hosting ? 38 : 44)}) || picture.key == key;
  };
  Wish wish;
  if (can_resume && choice(SDLK_ESCAPE, {.key = "Esc", .label = "Back to the game", .lit = true})) close();
  if (hosting) {
    if (choice(SDLK_i, {"I", "Guests"}, widgets::share_of_line(2))) page_ = Page::invite;
    ImGui::SameLine();
    if (choice(SDLK_n, {"N", "Next round"})) open_next_round();
  }
  if (choice(SDLK_p, {"P", "Play alone", "no network"})) wish = plan_for(Plan::Server::in_memory, seats_);
  if (!in_browser && choice(SDLK_h, {"H", "Host a game", "for friends"})) {
    host_page_.open(choices_.settings.round_seconds);
    page_ = Page::host;
  }
  const bool join = choice(SDLK_j, {"J", "Join a game", in_browser ? "by address" : "LAN, code or address"});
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

void Menu::draw_players(Picture& picture, const Controls& controls) {
  label("Players on this machine");
  const float seat_width = widgets::share_of_line(netcore::max_local_seats);
  for (int seats = 1; seats <= static_cast<int>(netcore::max_local_seats); ++seats) {
    if (seats > 1) ImGui::SameLine();
    if (widgets::choice(std::to_string(seats).c_str(), seats == seats_, {seat_width, 0})) seats_ = seats;
  }
  const std::vector<std::string> unnamed = Preferences{preferences.name}.seat_names(seats_);
  for (std::size_t seat = 0; seat < unnamed.size(); ++seat) {
    std::string& name = seat == 0 ? preferences.name : preferences.couch_names[seat - 1];
    ImGui::SetNextItemWidth(px(140));
    text_field(("##name" + std::to_string(seat)).c_str(), seat == 0 ? "Your name" : drawable(unnamed[seat]).c_str(),
               name, max_name_bytes);
    picture.window.fonts().need(name);
    ImGui::SameLine();
    const UsingFace font{Face::small};
    widgets::hint(widgets::fitted(controls.describe(seat, unnamed.size()), ImGui::GetContentRegionAvail().x));
  }
}

void Menu::draw_settings(Picture& picture, const Controls& controls) {
  draw_players(picture, controls);
  ImGui::PushItemWidth(-FLT_MIN);
  label(in_browser ? "When you play alone" : "When you play alone or host");
  const float map_width = widgets::share_of_line(static_cast<int>(maps_.size()));
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    const std::string name{built_in_maps()[i].name};
    if (widgets::choice(name.c_str(), maps_[i] == choices_.settings.map, {map_width, 0}))
      choices_.settings.map = maps_[i];
  }
  ImGui::SliderInt("##bots", &choices_.bots, 0, most_bots_on_slider, "Bots: %d", ImGuiSliderFlags_AlwaysClamp);

  if (!in_browser) {
    label("Rendezvous server, for join codes");
    text_field("##rendezvous", "None", preferences.rendezvous, max_address_bytes);
  }

  label("Options");
  if (!in_browser) ImGui::Checkbox("Record a replay of the next game", &record_);
  ImGui::Checkbox("Sound", &sound);
  bool full_screen = picture.window.full_screen();
  if (!in_browser && ImGui::Checkbox("Full screen (F11)", &full_screen)) picture.window.set_full_screen(full_screen);
  ImGui::PopItemWidth();
}

Menu::Wish Menu::draw_browser(Picture& picture, netcore::Time now) {
  if (!browser_->draw(picture, now)) {
    open();
    return {};
  }
  std::unique_ptr<Session> session = browser_->take_joined();
  if (!session) return {};
  if (session->plan().code.empty()) preferences.last_server = session->plan().address;
  return session;
}

Menu::Wish Menu::draw_host(Picture& picture) {
  if (page_heading(picture, "Host a game")) open();
  if (!host_page_.draw_game(picture, choices_, !preferences.rendezvous.empty())) return {};
  return plan_for(Plan::Server::lan, seats_);
}

Menu::Wish Menu::draw_next_round(Picture& picture) {
  if (page_heading(picture, "The next round") || !hosting) close();
  const std::optional<order::NextRound> next = host_page_.draw_next_round(picture);
  if (!next) return {};
  close();
  return Order{*next};
}

Menu::Wish Menu::draw_invite(Picture& picture) {
  if (page_heading(picture, "Guests, and how to invite more") || !hosting) open();
  const netcore::PlayerListing* unwanted = hosting ? invite_page_.draw(picture, *hosting) : nullptr;
  if (unwanted == nullptr) return {};
  return RemoveGuest{unwanted->player, unwanted->name};
}

Menu::Wish Menu::draw_question(Picture& picture, netcore::Time now) {
  picture.shown.screen = "question";
  try {
    if (auto* joined = std::get_if<std::unique_ptr<Session>>(&doubted_)) (*joined)->update(now);
  } catch (const std::exception& error) {
    show_failure(error.what(), std::nullopt);
  }
  const auto* guest = std::get_if<RemoveGuest>(&doubted_);
  const Answer answer =
      guest != nullptr
          ? ask(picture, "Remove a guest?", colour::text,
                guest->name + " loses their seat and their wins, and their machine cannot join again while you host.",
                "Keep them", "Remove")
          : ask(picture, "You are hosting for others", colour::text,
                "If you leave, another player's machine takes the game over. If none can, it ends for them. It always "
                "ends for those who play in a browser.",
                "Stay", "Leave the game");
  if (answer == Answer::none) return {};
  Wish wish = answer == Answer::yes ? std::move(doubted_) : Wish{};
  close();
  is_sure_ = answer == Answer::yes;
  return wish;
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
  const Answer answer = ask(picture, retry_ ? "The game has stopped" : "That did not work", widgets::bad_colour,
                            failure_, "Back to the menu", retry_ ? "Try again" : "");
  if (answer == Answer::no) open();
  if (answer != Answer::yes) return {};
  if (!retry_->replay_file.empty()) retry_->replay_file = new_replay_file();
  return *retry_;
}

}  // namespace walk
