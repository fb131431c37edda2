// A page cannot read the system's fonts, so these two come with it.
#include "app/platform/system_fonts.hpp"

#include <algorithm>

// demo_game/web/glyphs.js has these.
extern "C" int walk_glyph_width(int character, int height);
extern "C" void walk_draw_glyph(int character, int width, int height, std::uint32_t* pixels);

namespace walk {

struct SystemFonts::Lists {
  FontPlace regular{"/fonts/Roboto-Regular.ttf"};
  FontPlace strong{"/fonts/Roboto-Medium.ttf"};
};

SystemFonts::SystemFonts() : lists_{std::make_unique<Lists>()} {}

SystemFonts::~SystemFonts() = default;

std::vector<FontPlace> SystemFonts::candidates(char32_t /*character*/, bool strong) const {
  return {strong ? lists_->strong : lists_->regular};
}

GlyphImage SystemFonts::paint(char32_t character, int height) const {
  GlyphImage image{std::clamp(walk_glyph_width(static_cast<int>(character), height), 1, 2 * height)};
  image.pixels.resize(static_cast<std::size_t>(image.width) * static_cast<std::size_t>(height));
  walk_draw_glyph(static_cast<int>(character), image.width, height, image.pixels.data());
  return image;
}

}  // namespace walk
