// What page.js calls. The browser owns the loop, so there is no `main`.
#include <emscripten/emscripten.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <optional>
#include <stdexcept>
#include <string>

#include "app/app.hpp"
#include "confirmed_trace.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

struct Page {
  std::optional<App> app;
  std::optional<ConfirmedTrace> trace;
  std::string failure;
};

// Never destroyed: the browser ends a page without asking it.
Page& page() {
  static Page& only = *new Page;
  return only;
}

netcore::Mode mode_named(std::string_view name) {
  for (const netcore::Mode mode : {netcore::Mode::frame, netcore::Mode::state, netcore::Mode::both}) {
    if (name == name_of(mode)) return mode;
  }
  throw std::invalid_argument{"the link's mode is " + netcore::in_quotes(name) + ", and not frame, state or both"};
}

Preferences remembered_preferences() {
  try {
    return load_preferences(preferences_file());
  } catch (const std::runtime_error&) {
    return {};  // A player cannot mend what the browser has stored, so it is replaced.
  }
}

// Returns why the page cannot go on, or an empty text.
template <class Work>
const char* failure_of(Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    page().failure = netcore::printable(error.what());
  }
  return page().failure.c_str();
}

void write_trace() {
  const GameScreen* game = page().app->game();
  if (page().trace && game != nullptr && game->session().client() != nullptr) {
    page().trace->write(*game->session().client());
  }
}

ImGuiInputTextState* active_field() { return ImGui::GetInputTextState(ImGui::GetActiveID()); }

}  // namespace

extern "C" {

/// With an empty `invite` it plays alone.
EMSCRIPTEN_KEEPALIVE const char* walk_start(const char* invite, bool encrypt, const char* room, const char* name,
                                            const char* mode, bool traced) {
  return failure_of([&] {
    AppOptions options{.plan = {.server = *invite == '\0' ? Plan::Server::in_memory : Plan::Server::remote,
                                .address = invite,
                                .encrypt = encrypt,
                                .room = room,
                                .mode = mode_named(mode),
                                .seats_folder = seats_folder()},
                       .preferences = remembered_preferences(),
                       .preferences_file = preferences_file(),
                       .trace = traced ? "/pictures.jsonl" : ""};
    if (*name != '\0') options.preferences.name = name;
    if (*invite != '\0') options.preferences.last_server = invite;
    options.plan.names = options.preferences.seat_names(1);
    if (traced) page().trace.emplace("/confirmed.jsonl");
    page().app.emplace(options);
  });
}

EMSCRIPTEN_KEEPALIVE const char* walk_draw(bool has_touch) {
  return failure_of([has_touch] {
    page().app->window().set_touch(has_touch);
    page().app->run_picture();
    write_trace();
  });
}

EMSCRIPTEN_KEEPALIVE const char* walk_run_unseen() {
  return failure_of([] {
    page().app->run_unseen();
    write_trace();
  });
}

EMSCRIPTEN_KEEPALIVE bool walk_is_steering() { return page().app->is_steering(); }

EMSCRIPTEN_KEEPALIVE float walk_side_width() {
  const GameScreen* game = page().app->game();
  return game != nullptr ? game->side_width() : 0;
}

/// Of the text field that has the keyboard, or 0. The next three are only for while there is one.
EMSCRIPTEN_KEEPALIVE ImGuiID walk_field_id() { return active_field() != nullptr ? active_field()->ID : 0; }

EMSCRIPTEN_KEEPALIVE const char* walk_field_text() { return active_field()->TextA.Data; }

EMSCRIPTEN_KEEPALIVE bool walk_field_is_secret() { return (active_field()->Flags & ImGuiInputTextFlags_Password) != 0; }

/// As typed characters, so that the field's own limits hold.
EMSCRIPTEN_KEEPALIVE void walk_set_field(const char* text) {
  active_field()->ClearText();
  ImGui::GetIO().AddInputCharactersUTF8(text);
}

}  // extern "C"

}  // namespace walk
