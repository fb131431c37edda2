#include "app/screens/game_screen.hpp"

#include <algorithm>
#include <cmath>

#include "app/platform/host.hpp"
#include "app/views/hud.hpp"
#include "app/views/world_view.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;
using netcore::Feed;
using netcore::FeedPhase;
using netcore::Mode;
using netcore::Status;

struct ModeButton {
  Mode mode;
  SDL_Keycode key;
  const char* key_name;
  const char* label;
};

constexpr std::array mode_buttons{ModeButton{Mode::frame, SDLK_1, "1", "Frame sync"},
                                  ModeButton{Mode::state, SDLK_2, "2", "State sync"},
                                  ModeButton{Mode::both, SDLK_3, "3", "Side by side"}};

const char* wire_of(Feed feed) {
  return feed == Feed::frame ? "Everyone's inputs travel. You simulate the whole world."
                             : "Only changes near you travel. The server simulates.";
}

bool is_live(const netcore::AnyClient& client, Feed feed) { return client.stats().of(feed).phase == FeedPhase::live; }

// The share of a pane for one of several local players.
Rect viewport(Rect area, std::size_t index, std::size_t count) {
  const auto halve = [&area](bool across, bool first) {
    const float half = std::floor((across ? area.width() : area.height()) / 2 - px(1));
    if (across) {
      area = first ? area.cut_left(half) : area.cut_right(half);
    } else {
      area = first ? area.cut_top(half) : area.cut_bottom(half);
    }
  };
  if (count == 2) halve(area.width() > area.height(), index == 0);
  if (count > 2) halve(false, index < 2);
  if (count > 2 && (count == 4 || index < 2)) halve(true, index % 2 == 0);
  return area;
}

Rect place_of_modes(const Rect& bar) {
  const Rect line{{0, bar.min.y}, {Rect::of_window().max.x, bar.max.y}};
  return line.place({3 * px(132) + 2 * px(4), bar.height()}, middle);
}

}  // namespace

GameScreen::GameScreen(std::unique_ptr<Session> session, bool autoplay) : session_{std::move(session)} {
  if (autoplay) autopilot_.emplace(0);
}

void GameScreen::update(Controls& controls, netcore::Time now) {
  if (Client* client = session_->client()) send_inputs(*client, controls, now);
  session_->update(now);
  Client* client = session_->client();
  if (client == nullptr) return;

  overlay_.update(*client, now);
  take_news(*client);
  effects.update(client->view(), now);
  if (const World* world = client->view()) lab_.bumps(*world, client->player()).look(*world, client->player());
  note_fresh_start(*client);
  if (watching()) follow_next(*client, 0);
}

// Packets are answered as they come, except in a catch-up, which goes by the picture so that it can be watched.
void GameScreen::idle_until(netcore::Time until) {
  const Client* client = session_->client();
  do {
    sleep_until(std::min(until, netcore::now() + 2ms));
    if (client != nullptr && client->stats().frame.phase != FeedPhase::catching_up) session_->update(netcore::now());
  } while (netcore::now() < until);
}

void GameScreen::send_inputs(Client& client, Controls& controls, netcore::Time now) {
  if (std::exchange(last_input_tick_, client.stats().input_tick) != client.stats().input_tick)
    controls.forget_sent_taps();
  for (std::size_t seat = 0; seat < client.players().size(); ++seat) {
    Walk::Input input = autopilot_ && seat == 0 ? autopilot_->input_at(now - began_, client.view(), client.player())
                                                : controls.input(seat);
    has_walked_ |= input.move != Direction::none;
    if (lab_.cheating(now)) input.move = Direction::illegal;
    client.set_input(input, seat);
  }
}

void GameScreen::take_news(Client& client) {
  while (const auto notice = client.poll()) {
    overlay_.note(*notice);
    if (const auto* changed = std::get_if<netcore::notice::ModeChanged>(&*notice)) {
      effects.announce("The mode is now " + std::string{name_of(changed->mode)} + ": " + changed->why);
    } else if (const auto* desync = std::get_if<netcore::notice::Desync>(&*notice)) {
      effects.announce("A desync at tick " + std::to_string(desync->tick.value) + " was found and repaired");
    } else if (const auto* warning = std::get_if<netcore::notice::Warning>(&*notice)) {
      effects.announce(warning->text);
    } else if (const auto* done = std::get_if<netcore::notice::CommandDone>(&*notice); done && !done->applied) {
      effects.announce("The server refused that line of chat");
    }
  }
  while (const auto fired = client.poll_event()) {
    const World* world = client.view();
    if (world == nullptr) continue;
    effects.add(*fired, *world, own_players(client));
    lab_.bumps(*world, client.player()).note(*fired, client.player());
  }
}

void GameScreen::note_fresh_start(const Client& client) {
  const auto is_ready = [&client](Feed feed) { return is_live(client, feed) || !includes(client.mode(), feed); };
  if (!is_live(client, Feed::frame) && !is_live(client, Feed::state)) starting_afresh_ = true;
  if (is_ready(Feed::frame) && is_ready(Feed::state)) starting_afresh_ = false;
}

void GameScreen::follow_next(Client& client, int places) {
  if (client.view() == nullptr) return;
  const PlayerId next = neighbour_of(*client.view(), followed_, places);
  if (std::exchange(followed_, next) != next) client.follow(next);
}

std::span<const PlayerId> GameScreen::own_players(const Client& client) const {
  return watching() ? std::span{&followed_, 1} : client.players();
}

Feed GameScreen::source_for(const Client& client, Feed pane) const {
  return is_live(client, pane) || starting_afresh_ ? pane : client.main_feed();
}

float GameScreen::side_width() const { return lab_.open && !is_narrow() ? px(300) : 0; }

std::string GameScreen::figures() const { return session_->client() ? overlay_.figures(*session_->client()) : ""; }

void GameScreen::draw(Picture& picture, Rect bar, Rect area) {
  Client* client = session_->client();
  picture.shown.screen = "connecting";
  picture.shown.mode = session_->plan().mode;
  picture.window.fonts().need(session_->route().description());
  if (client == nullptr || !session_->has_joined()) {
    const Rect centre = area.place({area.width(), px(120)}, middle);
    const char* step = client == nullptr ? "Looking up the server" : "Connecting";
    return draw_wait(picture.canvas, centre, step, session_->route().description(), -1, colour::accent);
  }

  draw_bar(picture, bar, *client);
  draw_modes(picture, is_narrow() ? area.cut_top(px(40)).cut_top(bar.height()) : place_of_modes(bar), *client);
  if (lab_.open) {
    const Rect lab = is_narrow() ? area.cut_top(std::floor(area.height() * 0.4F)) : area.cut_right(side_width());
    is_narrow() ? area.cut_top(px(8)) : area.cut_right(px(8));
    lab_.draw(picture.canvas, lab, *client, session_->route(), overlay_);
    note_fresh_start(*client);  // after a rejoin, the snapshot may be here before the next picture
  }
  draw_panes(picture, area, *client);

  picture.shown.screen = chat_ ? "chat" : "game";
  picture.shown.mode = client->mode();
  if (!client->players().empty()) picture.shown.me = client->player();
}

void GameScreen::draw_bar(Picture& picture, Rect bar, Client& client) {
  if (!is_narrow()) {
    const std::string where = session_->route().description() + "  \u00B7  " + client.room().name;
    picture.window.fonts().need(where);
    write(picture.canvas, {bar.min, {place_of_modes(bar).min.x - px(12), bar.max.y}}, where, Face::body, colour::quiet);
  }

  const Rect lab = bar.cut_right(px(136));
  const Panel panel{"lab button", lab, {}};
  const bool keyed = !chat_ && picture.key == SDLK_F1;
  if (key_button("lab", {.key = "F1", .label = "Network lab", .lit = lab_.open}, lab.size()) || keyed) {
    lab_.open = !lab_.open;
  }
  if (client.view() != nullptr) draw_round_clock(picture.canvas, bar.inset(px(20), 0), *client.view());
}

void GameScreen::draw_modes(Picture& picture, const Rect& area, Client& client) {
  const SDL_Keycode key = chat_ ? SDLK_UNKNOWN : picture.key;
  const ImVec2 size{std::floor((area.width() - 2 * px(4)) / 3), area.height()};
  const Panel panel{"modes", area, {}};
  for (const ModeButton& button : mode_buttons) {
    const KeyButton look{.key = button.key_name, .label = button.label, .lit = client.mode() == button.mode};
    const bool allowed = client.room().modes == Mode::both || client.room().modes == button.mode;
    if (key_button(button.label, look, size) || key == button.key) {
      if (allowed) client.set_mode(button.mode);
      if (!allowed) effects.announce("This room allows only " + std::string{name_of(client.room().modes)} + " sync");
    }
    ImGui::SameLine(0, px(4));
  }
}

void GameScreen::draw_panes(Picture& picture, Rect area, Client& client) {
  Rect first;
  if (client.mode() == Mode::both) {
    const float half = std::floor(((is_narrow() ? area.height() : area.width()) - px(8)) / 2);
    first = draw_pane(picture, is_narrow() ? Rect{area}.cut_top(half) : Rect{area}.cut_left(half), client, Feed::frame);
    draw_pane(picture, is_narrow() ? Rect{area}.cut_bottom(half) : Rect{area}.cut_right(half), client, Feed::state);
  } else {
    const Feed wanted = client.mode() == Mode::frame ? Feed::frame : Feed::state;
    first = draw_pane(picture, area, client, source_for(client, wanted));
  }

  Rect corners = first.inset(px(8), px(8));
  const bool all_scores = !chat_ && SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_TAB] != 0;
  const World* world = client.view(is_live(client, Feed::frame) ? Feed::frame : client.main_feed());
  const bool resting = world != nullptr && is_between_rounds(*world);
  if (world != nullptr) need_characters(picture.window.fonts(), *world, effects);
  if (world != nullptr && (all_scores || !resting)) {
    draw_scores(picture.canvas, corners, *world, own_players(client), all_scores);
  }
  if (all_scores) return;  // they may fill the pane
  if (chat_ || watching() || !has_walked_) draw_footer(picture, corners.cut_bottom(px(32)), client);
  const bool waiting = starting_afresh_ || client.status() == Status::reconnecting;
  corners.cut_top(waiting ? place_of_wait(first).max.y - corners.min.y : px(170));
  draw_chat(picture.canvas, corners, effects, typing());
  draw_banner(picture.canvas, {first.min, {area.max.x, first.max.y}}, effects);
  if (resting && !waiting) {
    // Beside the own walker, which is in the middle of its pane.
    const Rect place = client.mode() == Mode::both || is_narrow() ? area : Rect{first}.cut_left(px(572));
    waiting_room_.draw(picture, place, *world, own_players(client), chat_ ? SDLK_UNKNOWN : picture.key, client,
                       session_->route());
  }
  if (!watching() && is_enter(picture.key)) chat_ = chat_ ? std::nullopt : std::optional<std::string>{""};
}

Rect GameScreen::draw_pane(Picture& picture, Rect area, const Client& client, Feed pane) {
  draw_card(picture.canvas, area, colour::panel);
  draw_pane_header(picture.canvas, area.cut_top(px(36)), widgets::title_of(pane), wire_of(pane),
                   widgets::colour_of(pane));
  // On a phone the figures would leave too little of the world.
  if (area.height() > px(480)) {
    const Rect figures = picture.window.has_touch() ? area.cut_top(px(104)) : area.cut_bottom(px(104));
    const Panel panel{name_of(pane).data(), figures, {px(12), px(9)}};
    const UsingFace font{area.width() < px(560) ? Face::small : Face::body};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(17) - ImGui::GetFontSize()});
    overlay_.draw_summary(client, pane);
    ImGui::PopStyleVar();
  }
  draw_views(picture, area, client, source_for(client, pane));
  draw_waits(picture, area, client, pane);
  return area;
}

void GameScreen::draw_views(Picture& picture, const Rect& area, const Client& client, Feed source) {
  const World* world = client.view(source);
  if (world == nullptr) return;
  const Scene scene{.world = *world,
                    .effects = effects,
                    .sprites = picture.window.sprites(),
                    .own = own_players(client),
                    .limited_sight = source == Feed::state,
                    .ghosts = lab_.ghosts ? client.confirmed(source) : nullptr};
  for (std::size_t seat = 0; seat < scene.own.size(); ++seat) {
    if (const Walker* walker = find_walker(*world, scene.own[seat])) last_focus_[seat] = point_of(walker->position);
    draw_world(picture.canvas, viewport(area, seat, scene.own.size()), scene, last_focus_[seat]);
  }
  draw_minimap(picture.canvas, area.inset(px(8), px(8)), scene, widgets::colour_of(source));

  std::vector<Shown::Pane>& shown = picture.shown.panes;
  if (shown.empty() || shown.back().feed != source)
    shown.push_back({source, client.stats().of(source).confirmed, world});
}

void GameScreen::draw_waits(Picture& picture, const Rect& area, const Client& client, Feed pane) const {
  const netcore::ClientStats& stats = client.stats();
  const netcore::FeedStats& feed = stats.of(pane);
  const auto wait = [&](std::string_view title, const std::string& detail, float progress) {
    draw_wait(picture.canvas, area, title, detail, progress, widgets::colour_of(pane));
  };
  if (client.status() == Status::reconnecting || client.status() == Status::connecting) {
    wait("Reconnecting", lab_.cable_pulled() ? "The lab's cable is pulled." : "Your seat is kept for you.", -1);
  } else if (feed.phase == FeedPhase::live || !starting_afresh_) {
    return;
  } else if (feed.phase == FeedPhase::catching_up) {
    wait("Replaying the match",
         "Frame " + std::to_string(feed.confirmed.value) + " of " + std::to_string(stats.server_tick.value),
         feed.progress);
  } else if (pane == Feed::frame) {
    wait("Downloading the match", "The world, and the frames that follow it.", -1);
  } else {
    wait("Waiting for a snapshot", "One message, with all that you can see.", -1);
  }
}

void GameScreen::draw_footer(Picture& picture, const Rect& area, Client& client) {
  if (chat_) return draw_chat_field(picture, area, client);

  std::string help = "WASD or arrows: walk     Space: dash and bump     Enter: chat";
  if (picture.window.has_touch()) help = "Drag the stick to walk";
  if (client.players().size() > 1) help = "The menu lists each player's keys     Enter: chat";
  if (watching() && client.view() != nullptr) {
    help = followed_ ? "Left, Right: another player     Watching " + name_of(*client.view(), followed_)
                     : "Nobody is playing yet";
    if (picture.key == SDLK_LEFT || picture.key == SDLK_RIGHT) follow_next(client, picture.key == SDLK_LEFT ? -1 : 1);
  }
  const Rect card = area.place({std::min(width_of(help, Face::body) + px(24), area.width()), px(28)}, {0, 1});
  draw_card(picture.canvas, card);
  write(picture.canvas, card.inset(px(10), 0), help, Face::body, colour::text, middle);
}

void GameScreen::draw_chat_field(Picture& picture, const Rect& area, Client& client) {
  const Panel panel{"chat", area.place({std::min(px(440), area.width()), ImGui::GetFrameHeight()}, {0, 1}), {}};
  if (!ImGui::IsAnyItemActive()) {
    ImGui::SetWindowFocus();  // ImGui 1.90.1 gives the keyboard only to a field of the focused window
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_field("##line", "Enter sends, Esc cancels", *chat_, max_chat_bytes);
  picture.window.fonts().need(*chat_);

  if (is_enter(picture.key) && !chat_->empty()) {
    if (client.players().empty()) {
      effects.announce("Not sent, as you have no seat yet: " + *chat_);
    } else {
      client.send({*chat_});
    }
  }
  // Left open, the field would take the keyboard back from the menu or the lab.
  const bool clicked_elsewhere = ImGui::IsAnyItemActive() && !ImGui::IsItemActive();
  if (picture.key == SDLK_ESCAPE || clicked_elsewhere) chat_.reset();
}

}  // namespace walk
