#include "app/platform/controls.hpp"

#include <algorithm>

namespace walk {
namespace {

constexpr int stick_dead_zone = 12000;

struct Layout {
  const char* name;
  SDL_Scancode up, left, down, right, dash;
};

constexpr std::array<Layout, netcore::max_local_seats> layouts{{
    {"WASD, Space", SDL_SCANCODE_W, SDL_SCANCODE_A, SDL_SCANCODE_S, SDL_SCANCODE_D, SDL_SCANCODE_SPACE},
    {"Arrows, right Shift", SDL_SCANCODE_UP, SDL_SCANCODE_LEFT, SDL_SCANCODE_DOWN, SDL_SCANCODE_RIGHT,
     SDL_SCANCODE_RSHIFT},
    {"IJKL, H", SDL_SCANCODE_I, SDL_SCANCODE_J, SDL_SCANCODE_K, SDL_SCANCODE_L, SDL_SCANCODE_H},
    {"Keypad 8456, 0", SDL_SCANCODE_KP_8, SDL_SCANCODE_KP_4, SDL_SCANCODE_KP_5, SDL_SCANCODE_KP_6, SDL_SCANCODE_KP_0},
}};

std::size_t seat_of_gamepad(std::size_t slot, std::size_t seats) { return seats - 1 - slot % seats; }

int lean(SDL_GameController* gamepad, SDL_GameControllerAxis axis, SDL_GameControllerButton less,
         SDL_GameControllerButton more) {
  const int stick = SDL_GameControllerGetAxis(gamepad, axis) / stick_dead_zone;
  return stick + SDL_GameControllerGetButton(gamepad, more) - SDL_GameControllerGetButton(gamepad, less);
}

}  // namespace

// Without gamepad support the keyboard still works, so a failure is no error.
Controls::Controls() { SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); }

void Controls::set_seats(std::size_t seats) {
  seats_ = std::max<std::size_t>(seats, 1);
  dashes_ = {};
  release_keys();
}

bool Controls::handle(const SDL_Event& event, bool listening) {
  switch (event.type) {
    case SDL_KEYDOWN: return listening && press(event.key.keysym.scancode, event.key.repeat != 0);
    case SDL_KEYUP: held_.reset(event.key.keysym.scancode); break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) release_keys();
      break;
    case SDL_CONTROLLERDEVICEADDED: plug_in(event.cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED:
      if (const std::size_t slot = slot_of(event.cdevice.which); slot < gamepads_.size()) gamepads_[slot].reset();
      break;
    case SDL_CONTROLLERBUTTONDOWN:
      if (event.cbutton.button == SDL_CONTROLLER_BUTTON_A) {
        dashes_[seat_of_gamepad(slot_of(event.cbutton.which), seats_)].press();
      }
      break;
    default: break;
  }
  return false;
}

bool Controls::press(SDL_Scancode key, bool repeated) {
  for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
    const Layout& keys = layouts[layout];
    const std::size_t seat = seats_ == 1 ? 0 : layout;
    if (!steers(layout, seat)) continue;
    if (key == keys.dash) {
      if (!repeated) dashes_[seat].press();
      return true;
    }
    if (key == keys.up || key == keys.left || key == keys.down || key == keys.right) {
      held_.set(key);
      if (!repeated) tapped_.set(key);
      return true;
    }
  }
  return false;
}

void Controls::release_keys() {
  held_.reset();
  tapped_.reset();
}

bool Controls::steers(std::size_t layout, std::size_t seat) const {
  return seats_ == 1 ? layout <= 1 : layout == seat && seat < seats_;
}

void Controls::plug_in(int device) {
  if (slot_of(SDL_JoystickGetDeviceInstanceID(device)) < gamepads_.size()) return;
  Gamepad gamepad{SDL_GameControllerOpen(device), SDL_GameControllerClose};
  const auto gap = std::find(gamepads_.begin(), gamepads_.end(), nullptr);
  if (gap == gamepads_.end()) {
    gamepads_.push_back(std::move(gamepad));
  } else {
    *gap = std::move(gamepad);
  }
}

std::size_t Controls::slot_of(SDL_JoystickID id) const {
  const auto has_id = [id](const Gamepad& gamepad) {
    return gamepad && SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(gamepad.get())) == id;
  };
  return static_cast<std::size_t>(std::find_if(gamepads_.begin(), gamepads_.end(), has_id) - gamepads_.begin());
}

Walk::Input Controls::input(std::size_t seat) {
  offered_ = tapped_;
  const auto down = [this](SDL_Scancode key) { return held_[key] || tapped_[key] ? 1 : 0; };
  int x = 0;
  int y = 0;
  for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
    if (!steers(layout, seat)) continue;
    x += down(layouts[layout].right) - down(layouts[layout].left);
    y += down(layouts[layout].down) - down(layouts[layout].up);
  }
  for (std::size_t slot = 0; slot < gamepads_.size(); ++slot) {
    SDL_GameController* gamepad = gamepads_[slot].get();
    if (gamepad == nullptr || seat_of_gamepad(slot, seats_) != seat) continue;
    x += lean(gamepad, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    y += lean(gamepad, SDL_CONTROLLER_AXIS_LEFTY, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
  }
  return {.move = direction_of(x, y), .dash = dashes_[seat]};
}

std::string Controls::describe(std::size_t seat, std::size_t seats) const {
  std::string text = seats == 1 ? "WASD or arrows, Space" : layouts[seat].name;
  for (std::size_t slot = 0; slot < gamepads_.size(); ++slot) {
    if (gamepads_[slot] && seat_of_gamepad(slot, seats) == seat) return text + ", or a gamepad";
  }
  return text;
}

}  // namespace walk
