// Turns keys and gamepads into one input for each local seat.
#pragma once

#include <SDL.h>

#include <array>
#include <bitset>
#include <memory>
#include <string>
#include <vector>

#include "netcore/room.hpp"
#include "rules/walk.hpp"

namespace walk {

/// Each seat has a part of the keyboard. A lone player has the arrows and every gamepad too. With several, gamepads
/// go to the seats from the last to the first, as the last have the most awkward keys.
class Controls {
 public:
  Controls();

  /// Starts afresh, for a new game.
  void set_seats(std::size_t seats);
  /// Returns whether the event was one of the game's keys. While `listening` is off, keys only go up.
  bool handle(const SDL_Event& event, bool listening);
  void release_keys();
  /// Call it when an input has been sent. A key counts as held until one that had it was, so that a tap shorter than
  /// a tick still moves the walker.
  void forget_sent_taps() { tapped_ &= ~offered_; }

  Walk::Input input(std::size_t seat);
  /// For people: what would steer this seat, of so many.
  [[nodiscard]] std::string describe(std::size_t seat, std::size_t seats) const;

 private:
  using Gamepad = std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>;

  bool press(SDL_Scancode key, bool repeated);
  void plug_in(int device);
  [[nodiscard]] std::size_t slot_of(SDL_JoystickID id) const;
  [[nodiscard]] bool steers(std::size_t layout, std::size_t seat) const;

  std::size_t seats_ = 1;
  std::bitset<SDL_NUM_SCANCODES> held_;
  std::bitset<SDL_NUM_SCANCODES> tapped_;
  std::bitset<SDL_NUM_SCANCODES> offered_;  // the taps that `input` has returned
  std::vector<Gamepad> gamepads_;           // an unplugged one leaves a gap, so that the others keep their seats
  std::array<netcore::Presses, netcore::max_local_seats> dashes_{};
};

}  // namespace walk
