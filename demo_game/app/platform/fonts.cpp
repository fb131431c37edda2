#include "app/platform/fonts.hpp"

#include <imgui_internal.h>
#include <stb_truetype.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>

#include "app/platform/system_fonts.hpp"

namespace walk {
namespace {

constexpr std::size_t most_extra_characters = 4096;
constexpr std::array<ImWchar, 3> latin{0x20, 0xFF, 0};

struct Cut {
  float size;
  bool strong;
  bool shows_players_text;
};

// In the order of Face.
constexpr std::array<Cut, 4> cuts{{{16, false, true}, {14, false, true}, {19, true, true}, {40, true, false}}};

GlyphImage paint_outline(const stbtt_fontinfo& font, char32_t character, int height) {
  const auto code = static_cast<int>(character);
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(height));
  int ascent = 0;
  int width = 0;
  int rows = 0;
  int top = 0;
  stbtt_GetFontVMetrics(&font, &ascent, nullptr, nullptr);
  unsigned char* ink = stbtt_GetCodepointBitmap(&font, scale, scale, code, &width, &rows, nullptr, &top);
  top += static_cast<int>(std::lround(static_cast<float>(ascent) * scale));

  GlyphImage image{width + 1};
  for (int y = -top; y < height - top; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const bool is_inked = y >= 0 && y < rows && x < width;
      image.pixels.push_back(IM_COL32(255, 255, 255, is_inked ? ink[y * width + x] : 0));
    }
  }
  stbtt_FreeBitmap(ink, nullptr);
  return image;
}

#if IMGUI_VERSION_NUM < 19200
struct PaintedGlyph {
  int place;  // in the atlas
  GlyphImage image;
};

bool has_colour(ImU32 pixel) { return (pixel & IM_COL32_A_MASK) != 0 && (pixel & 0xFFU) != (pixel >> 16U & 0xFFU); }

void build_with(ImFontAtlas& atlas, const std::vector<PaintedGlyph>& glyphs) {
  unsigned char* bytes = nullptr;
  int pitch = 0;
  atlas.GetTexDataAsRGBA32(&bytes, &pitch, nullptr);
  for (const auto& [index, image] : glyphs) {
    const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(index);
    if (!place.IsPacked()) continue;
    for (std::ptrdiff_t y = 0; y < place.Height; ++y) {
      std::copy_n(image.pixels.begin() + y * image.width, image.width,
                  atlas.TexPixelsRGBA32 + (place.Y + y) * pitch + place.X);
    }
    const ImFontGlyph* glyph = place.Font->FindGlyph(static_cast<ImWchar>(place.GlyphID));
    const_cast<ImFontGlyph*>(glyph)->Colored = std::ranges::any_of(image.pixels, has_colour);
  }
}
#endif

}  // namespace

struct Fonts::File {
  std::string bytes;
  int index = 0;
  stbtt_fontinfo outlines{};
  bool usable = false;  // ImGui reads only outlines, and asserts on the rest
};

class Fonts::Catalogue {
 public:
  /// The closest font that has the character, or null.
  const File* find(char32_t character, bool strong = false) {
    for (const FontPlace& place : system_.candidates(character, strong)) {
      const File& file = load(place);
      if (file.usable && stbtt_FindGlyphIndex(&file.outlines, static_cast<int>(character)) != 0) return &file;
    }
    return nullptr;
  }

  /// All are asked for again whenever the atlas is baked.
  const GlyphImage& painted(char32_t character, int height) {
    const auto [entry, is_new] = images_.try_emplace({character, height});
    if (is_new) entry->second = paint(character, height);
    return entry->second;
  }

  void forget_images() { images_.clear(); }

 private:
  GlyphImage paint(char32_t character, int height) {
    // These only say how to show an emoji, or join two.
    if (character == 0xFE0F || character == 0x200D) {
      return {1, std::vector<std::uint32_t>(static_cast<std::size_t>(height))};
    }
    GlyphImage image = system_.paint(character, height);
    const File* file = image.width == 0 ? find(character) : nullptr;
    return file != nullptr ? paint_outline(file->outlines, character, height) : image;
  }

  const File& load(const FontPlace& place) {
    const auto [entry, is_new] = files_.try_emplace(place);
    File& file = entry->second;
    if (!is_new) return file;

    std::ostringstream content;
    content << std::ifstream{place.path, std::ios::binary}.rdbuf();
    file.bytes = std::move(content).str();
    file.index = place.index;

    const auto* data = reinterpret_cast<const unsigned char*>(file.bytes.data());
    const int offset = file.bytes.size() < 16 ? -1 : stbtt_GetFontOffsetForIndex(data, file.index);
    file.usable = offset >= 0 && stbtt_InitFont(&file.outlines, data, offset) != 0;
    return file;
  }

  SystemFonts system_;
  std::map<FontPlace, File> files_;
  std::map<std::pair<char32_t, int>, GlyphImage> images_;
};

ImFont* font_of(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

Fonts::Fonts() : catalogue_{std::make_unique<Catalogue>()} {}

Fonts::~Fonts() = default;

void Fonts::need(std::string_view wanted) {
  const std::string with_stand_ins = drawable(wanted);
  std::string_view text = with_stand_ins;
  while (!text.empty() && needed_.size() < most_extra_characters) {
    unsigned code = 0;
    const int length = ImTextCharFromUtf8(&code, text.data(), text.data() + text.size());
    text.remove_prefix(std::clamp<std::size_t>(static_cast<std::size_t>(length), 1, text.size()));
    const auto character = static_cast<ImWchar>(code);
    if (code <= latin[1] || !needed_.insert(character).second) continue;

    if (const File* file = meaning_of(code) == code ? catalogue_->find(code) : nullptr) {
      std::vector<ImWchar>& ranges = ranges_.try_emplace(file, 1, ImWchar{0}).first->second;
      ranges.insert(ranges.begin(), 2, character);
      is_stale_ = true;
    } else if (catalogue_->painted(meaning_of(code), static_cast<int>(cuts.front().size)).width > 0) {
      painted_.push_back(character);
      is_stale_ = true;
    }
  }
}

bool Fonts::bake(float pixels_per_unit) {
  const bool rescaled = std::exchange(baked_scale_, pixels_per_unit) != pixels_per_unit;
  if (!std::exchange(is_stale_, false) && !rescaled) return false;
  if (rescaled) catalogue_->forget_images();

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  std::vector<std::pair<ImFont*, int>> for_players_text;
  for (const Cut& cut : cuts) {
    // Glyphs lie on whole pixels, which keeps them sharp also where the renderer does not filter.
    ImFontConfig config;
    config.SizePixels = std::round(cut.size * pixels_per_unit);
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = 1.2F;
    const auto add = [&](const File& file, const ImWchar* ranges) {
      config.FontDataOwnedByAtlas = false;
      config.FontNo = file.index;
      atlas.AddFontFromMemoryTTF(const_cast<char*>(file.bytes.data()), static_cast<int>(file.bytes.size()),
                                 config.SizePixels, &config, ranges);
    };

    if (const File* file = catalogue_->find('a', cut.strong)) {
      add(*file, latin.data());
    } else {
      atlas.AddFontDefault(&config);
    }
    if (!cut.shows_players_text) continue;
    for_players_text.emplace_back(atlas.Fonts.back(), static_cast<int>(config.SizePixels));
    config.MergeMode = true;
    for (const auto& [file, ranges] : ranges_) add(*file, ranges.data());
  }
#if IMGUI_VERSION_NUM < 19200
  std::vector<PaintedGlyph> glyphs;
  for (const auto& [font, height] : for_players_text) {
    for (const ImWchar character : painted_) {
      const GlyphImage& image = catalogue_->painted(meaning_of(character), height);
      if (image.width == 0) continue;
      const int place =
          atlas.AddCustomRectFontGlyph(font, character, image.width, height, static_cast<float>(image.width));
      glyphs.push_back({place, image});
    }
  }
  build_with(atlas, glyphs);
#endif
  return true;
}

}  // namespace walk
