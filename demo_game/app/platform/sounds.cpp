#include "app/platform/sounds.hpp"

#include <algorithm>

#include "assets.hpp"

namespace walk {
namespace {

std::vector<Uint8> samples_of(std::span<const unsigned char> wav, SDL_AudioSpec& format) {
  Uint8* samples = nullptr;
  Uint32 size = 0;
  SDL_RWops* stream = SDL_RWFromConstMem(wav.data(), static_cast<int>(wav.size()));
  if (SDL_LoadWAV_RW(stream, 1, &format, &samples, &size) == nullptr) return {};
  std::vector<Uint8> clip{samples, samples + size};
  SDL_FreeWAV(samples);
  return clip;
}

void ignore_complaint(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                      const char* /*format*/, ...) {}

// With no sound card, ALSA would print a screenful of its inner workings.
void hush_alsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, ...);
  void* alsa = SDL_LoadObject("libasound.so.2");
  void* set_handler = alsa != nullptr ? SDL_LoadFunction(alsa, "snd_lib_error_set_handler") : nullptr;
  if (set_handler != nullptr) reinterpret_cast<int (*)(Handler)>(set_handler)(ignore_complaint);
}

}  // namespace

Sounds::Sounds() {
  hush_alsa();
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
  SDL_AudioSpec format{};
  clips_ = {samples_of(assets::gem_wav, format), samples_of(assets::dash_wav, format),
            samples_of(assets::chat_wav, format), samples_of(assets::round_wav, format),
            samples_of(assets::bump_wav, format)};
  format.samples = 512;
  format.callback = mix;
  format.userdata = this;
  device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
  if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

Sounds::~Sounds() {
  if (device_ != 0) SDL_CloseAudioDevice(device_);
}

void Sounds::play(Sound sound) {
  if (device_ == 0) return;
  const auto index = static_cast<std::size_t>(sound);
  SDL_LockAudioDevice(device_);
  unplayed_[index] = clips_[index];
  SDL_UnlockAudioDevice(device_);
}

void Sounds::mix(void* self, Uint8* output, int size) {
  std::fill_n(output, size, 0);
  for (std::span<const Uint8>& rest : static_cast<Sounds*>(self)->unplayed_) {
    const std::size_t taken = std::min(rest.size(), static_cast<std::size_t>(size));
    SDL_MixAudioFormat(output, rest.data(), AUDIO_S16LSB, static_cast<Uint32>(taken), SDL_MIX_MAXVOLUME);
    rest = rest.subspan(taken);
  }
}

}  // namespace walk
