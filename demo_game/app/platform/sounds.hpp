#pragma once

#include <SDL.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace walk {

enum class Sound : std::uint8_t { gem, dash, chat, round, bump };

/// Mixes the short sounds. With no audio device it is silent.
class Sounds {
 public:
  Sounds();
  Sounds(const Sounds&) = delete;
  Sounds& operator=(const Sounds&) = delete;
  ~Sounds();

  void play(Sound sound);

 private:
  static void mix(void* self, Uint8* output, int size);

  std::array<std::vector<Uint8>, 5> clips_;
  std::array<std::span<const Uint8>, 5> unplayed_;  // of each clip; the audio thread takes from these
  SDL_AudioDeviceID device_ = 0;
};

}  // namespace walk
