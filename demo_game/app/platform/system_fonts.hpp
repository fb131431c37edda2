// Where the system keeps its fonts.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

namespace walk {

struct FontPlace {
  std::string path;
  int index = 0;  ///< In a file that holds several.

  bool operator<(const FontPlace& other) const { return std::tie(path, index) < std::tie(other.path, other.index); }
};

/// One character, as high as its line.
struct GlyphImage {
  int width = 0;                      ///< 0 if no font has it.
  std::vector<std::uint32_t> pixels;  ///< Row by row, as ImGui's colours. White, unless the font has colours.
};

class SystemFonts {
 public:
  SystemFonts();
  ~SystemFonts();

  /// The fonts that may have the character, the best for the demo first.
  [[nodiscard]] std::vector<FontPlace> candidates(char32_t character, bool strong) const;
  /// An emoji in colour, or in a page, all that its fonts lack.
  [[nodiscard]] GlyphImage paint(char32_t character, int height) const;

 private:
  struct Lists;
  std::unique_ptr<Lists> lists_;
};

}  // namespace walk
