#include "app/platform/browser/canvas_glyphs.hpp"

#include <algorithm>
#include <vector>

static_assert(IMGUI_VERSION_NUM < 19200, "The page needs an ImGui before 1.92: scripts/web fetches one");

// demo_game/web/glyphs.js has these. A glyph's height is that of its line.
extern "C" int walk_glyph_width(int character, int height);
extern "C" void walk_draw_glyph(int character, int width, int height, unsigned char* alpha, int pitch);

namespace walk {

void build_with_canvas_glyphs(ImFontAtlas& atlas, std::span<ImFont* const> fonts, std::span<const ImWchar> characters) {
  std::vector<int> places;
  for (const ImFontConfig& source : atlas.ConfigData) {
    if (source.MergeMode || std::ranges::find(fonts, source.DstFont) == fonts.end()) continue;
    const auto height = static_cast<int>(source.SizePixels);
    for (const ImWchar character : characters) {
      const int width = std::clamp(walk_glyph_width(character, height), 1, 2 * height);
      places.push_back(
          atlas.AddCustomRectFontGlyph(source.DstFont, character, width, height, static_cast<float>(width)));
    }
  }

  unsigned char* alpha = nullptr;
  int pitch = 0;
  atlas.GetTexDataAsAlpha8(&alpha, &pitch, nullptr);
  for (const int index : places) {
    const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(index);
    if (!place.IsPacked()) continue;
    walk_draw_glyph(static_cast<int>(place.GlyphID), place.Width, place.Height, alpha + place.Y * pitch + place.X,
                    pitch);
  }
}

}  // namespace walk
