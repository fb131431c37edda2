// Where the system keeps its fonts.
#pragma once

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

class SystemFonts {
 public:
  SystemFonts();
  ~SystemFonts();

  /// The fonts that may have the character, the best for the demo first.
  [[nodiscard]] std::vector<FontPlace> candidates(char32_t character, bool strong) const;

 private:
  struct Lists;
  std::unique_ptr<Lists> lists_;
};

}  // namespace walk
