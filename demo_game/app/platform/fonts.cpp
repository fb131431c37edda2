#include "app/platform/fonts.hpp"

#include <imgui_internal.h>
#include <stb_truetype.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

#include "app/platform/browser/canvas_glyphs.hpp"
#include "app/platform/host.hpp"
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
  const File* find(ImWchar character, bool strong = false) {
    for (const FontPlace& place : system_.candidates(character, strong)) {
      const File& file = load(place);
      if (file.usable && stbtt_FindGlyphIndex(&file.outlines, character) != 0) return &file;
    }
    return nullptr;
  }

 private:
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
};

ImFont* font_of(Face face) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]; }

Fonts::Fonts() : catalogue_{std::make_unique<Catalogue>()} {}

Fonts::~Fonts() = default;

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
    } else if (in_browser) {
      left_to_browser_.push_back(character);
      baked_scale_ = 0;
    }
  }
}

bool Fonts::bake(float pixels_per_unit) {
  if (baked_scale_ == pixels_per_unit) return false;
  baked_scale_ = pixels_per_unit;

  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  std::vector<ImFont*> for_players_text;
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
    for_players_text.push_back(atlas.Fonts.back());
    config.MergeMode = true;
    for (const auto& [file, ranges] : ranges_) add(*file, ranges.data());
  }
#if IMGUI_VERSION_NUM < 19200
  if constexpr (in_browser) {
    build_with_canvas_glyphs(atlas, for_players_text, left_to_browser_);
  } else {
    atlas.Build();
  }
#endif
  return true;
}

}  // namespace walk
