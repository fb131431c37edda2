#include "app/platform/sprites.hpp"

#include <stb_image.h>
#include <stb_image_resize.h>

#include <bit>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "assets.hpp"

namespace walk {
namespace {

constexpr int sheet_columns = 8;
constexpr int atlas_columns = 9;
constexpr int channels = 4;

float size_in_tiles(int index) {
  if (index < sprite::body || index == sprite::wall_shade) return 1;
  return index == sprite::gem || index == sprite::sparkle || index == sprite::puff ? 1 : 1.5F;
}

SDL_Texture* upload(SDL_Renderer* renderer, const std::vector<unsigned char>& pixels, int side, SDL_BlendMode blend) {
  // ARGB8888 is the format that every renderer draws without converting.
  std::vector<unsigned char> converted(pixels.size());
  SDL_ConvertPixels(side, side, SDL_PIXELFORMAT_RGBA32, pixels.data(), side * channels, SDL_PIXELFORMAT_ARGB8888,
                    converted.data(), side * channels);
  SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, side, side);
  if (texture == nullptr) throw std::runtime_error{std::string{"cannot make a texture: "} + SDL_GetError()};
  SDL_UpdateTexture(texture, nullptr, converted.data(), side * channels);
  SDL_SetTextureBlendMode(texture, blend);
  return texture;
}

}  // namespace

Sprites::Sprites(SDL_Renderer* renderer, float tile_size, float density) : tile_size_{tile_size}, density_{density} {
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> sheet{
      stbi_load_from_memory(assets::sprites_png, sizeof assets::sprites_png, &width, &height, nullptr, channels),
      stbi_image_free};
  if (!sheet) throw std::runtime_error{std::string{"cannot read the sprite sheet: "} + stbi_failure_reason()};

  side_ = static_cast<int>(std::bit_ceil(static_cast<unsigned>(place_of(atlas_columns).y * atlas_columns)));
  const int size = side_ * side_ * channels;
  std::vector<unsigned char> atlas(static_cast<std::size_t>(size));
  const int cell = width / sheet_columns;
  for (int index = 0; index < sprite::count; ++index) {
    const int from = (index / sheet_columns * width + index % sheet_columns) * cell * channels;
    const int to = (place_of(index).y * side_ + place_of(index).x) * channels;
    stbir_resize_uint8_generic(sheet.get() + from, cell, cell, width * channels, atlas.data() + to, pixels_of(index),
                               pixels_of(index), side_ * channels, channels, 3, 0, STBIR_EDGE_CLAMP,
                               STBIR_FILTER_CATMULLROM, STBIR_COLORSPACE_LINEAR, nullptr);
  }
  blended_.reset(upload(renderer, atlas, side_, SDL_BLENDMODE_BLEND));
  opaque_.reset(upload(renderer, atlas, side_, SDL_BLENDMODE_NONE));
}

int Sprites::pixels_of(int sprite) const {
  return static_cast<int>(std::lround(size_in_tiles(sprite) * tile_size_ * density_));
}

SDL_Point Sprites::place_of(int sprite) const {
  const int stride = pixels_of(sprite::body) + 2;
  return {sprite % atlas_columns * stride, sprite / atlas_columns * stride};
}

void Sprites::draw(ImDrawList& canvas, int sprite, ImVec2 centre, ImU32 tint) const {
  const int pixels = pixels_of(sprite);
  const float size = static_cast<float>(pixels) / density_;
  const ImVec2 corner{std::floor(centre.x - size / 2), std::floor(centre.y - size / 2)};
  const SDL_Point place = place_of(sprite);
  const auto share = [this](int pixel) { return static_cast<float>(pixel) / static_cast<float>(side_); };
  const Texture& texture = sprite < sprite::wall ? opaque_ : blended_;
  canvas.AddImage(std::bit_cast<ImTextureID>(texture.get()), corner, {corner.x + size, corner.y + size},
                  {share(place.x), share(place.y)}, {share(place.x + pixels), share(place.y + pixels)}, tint);
}

}  // namespace walk
