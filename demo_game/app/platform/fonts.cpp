#include "app/platform/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui_internal.h>
#include <stb_truetype.h>

#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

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

using FontList = std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)>;

FontList fonts_like(const char* description) {
  FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>(description));
  FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
  FcDefaultSubstitute(pattern);
  FcResult result{};
  FontList fonts{FcFontSort(nullptr, pattern, FcFalse, nullptr, &result), FcFontSetDestroy};
  FcPatternDestroy(pattern);
  return fonts;
}

}  // namespace

struct Fonts::File {
  std::string bytes;
  int index = 0;
  bool usable = false;  // ImGui reads only outlines, and asserts on the rest
};

class Fonts::Catalogue {
 public:
  /// The closest font that has the character, or null.
  const File* find(ImWchar character, bool strong = false) {
    const FontList& fonts = strong ? strong_ : regular_;
    for (int i = 0; fonts && i < fonts->nfont; ++i) {
      FcCharSet* characters = nullptr;
      if (FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch) continue;
      if (FcCharSetHasChar(characters, character) == FcFalse) continue;
      if (const File& file = load(fonts->fonts[i]); file.usable) return &file;
    }
    return nullptr;
  }

 private:
  const File& load(const FcPattern* font) {
    const auto [place, is_new] = files_.try_emplace(font);
    File& file = place->second;
    FcChar8* path = nullptr;
    if (!is_new || FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) return file;

    std::ostringstream content;
    content << std::ifstream{reinterpret_cast<const char*>(path), std::ios::binary}.rdbuf();
    file.bytes = std::move(content).str();
    FcPatternGetInteger(font, FC_INDEX, 0, &file.index);
    file.index &= 0xFFFF;  // the high bits pick a weight of a variable font

    const auto* data = reinterpret_cast<const unsigned char*>(file.bytes.data());
    const int offset = file.bytes.size() < 16 ? -1 : stbtt_GetFontOffsetForIndex(data, file.index);
    stbtt_fontinfo info{};
    file.usable = offset >= 0 && stbtt_InitFont(&info, data, offset) != 0;
    return file;
  }

  FontList regular_ = fonts_like("Roboto,sans\\-serif:regular:scalable=true");
  FontList strong_ = fonts_like("Roboto,sans\\-serif:medium:scalable=true");
  std::map<const FcPattern*, File> files_;
};

ImFont* font_of(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

Fonts::Fonts() : catalogue_{std::make_unique<Catalogue>()} {}

Fonts::~Fonts() {
  catalogue_.reset();
  FcFini();
}

void Fonts::need(std::string_view text) {
  while (!text.empty() && needed_.size() < most_extra_characters) {
    unsigned code = 0;
    const int length = ImTextCharFromUtf8(&code, text.data(), text.data() + text.size());
    text.remove_prefix(std::clamp<std::size_t>(static_cast<std::size_t>(length), 1, text.size()));
    const auto character = static_cast<ImWchar>(code);
    if (code <= latin[1] || !needed_.insert(character).second) continue;

    if (const File* file = catalogue_->find(character)) {
      std::vector<ImWchar>& ranges = ranges_.try_emplace(file, 1, ImWchar{0}).first->second;
      ranges.insert(ranges.begin(), 2, character);
      baked_scale_ = 0;
    }
  }
}

bool Fonts::bake(float pixels_per_unit) {
  if (baked_scale_ == pixels_per_unit) return false;
  baked_scale_ = pixels_per_unit;

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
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
    config.MergeMode = true;
    for (const auto& [file, ranges] : ranges_) add(*file, ranges.data());
  }
  atlas.Build();
  return true;
}

}  // namespace walk
