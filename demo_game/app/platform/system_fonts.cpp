#include "app/platform/system_fonts.hpp"

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <array>
#include <filesystem>
#include <map>

#include "cli/text.hpp"

namespace walk {
namespace {

// Their paths, by the names of their files in lower case.
std::map<std::string, std::string> installed_fonts() {
  std::map<std::string, std::string> fonts;
  std::array<wchar_t, MAX_PATH> windows{};
  HKEY list = nullptr;
  if (GetWindowsDirectoryW(windows.data(), MAX_PATH) == 0 ||
      RegOpenKeyExA(HKEY_LOCAL_MACHINE, R"(Software\Microsoft\Windows NT\CurrentVersion\Fonts)", 0, KEY_READ, &list) !=
          ERROR_SUCCESS) {
    return fonts;
  }
  LSTATUS status = ERROR_SUCCESS;
  for (DWORD index = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; ++index) {
    std::array<wchar_t, MAX_PATH> name{};
    std::array<wchar_t, MAX_PATH + 1> file{};
    DWORD name_size = MAX_PATH;
    DWORD file_size = MAX_PATH * sizeof(wchar_t);
    status = RegEnumValueW(list, index, name.data(), &name_size, nullptr, nullptr, reinterpret_cast<BYTE*>(file.data()),
                           &file_size);
    const auto path = std::filesystem::path{windows.data()} / "Fonts" / file.data();
    if (status == ERROR_SUCCESS) fonts[netcore::cli::lower_case(path.filename().string())] = path.string();
  }
  RegCloseKey(list);
  return fonts;
}

}  // namespace

struct SystemFonts::Lists {
  std::map<std::string, std::string> installed = installed_fonts();
};

std::vector<FontPlace> SystemFonts::candidates(char32_t /*character*/, bool strong) const {
  std::vector<FontPlace> places;
  const auto add = [&](std::initializer_list<const char*> files) {
    for (const char* file : files) {
      if (lists_->installed.contains(file)) places.push_back({lists_->installed.at(file)});
    }
  };
  // Every Windows has its own fonts for each script. Wine has Linux's instead.
  if (strong) add({"seguisb.ttf", "roboto-medium.ttf"});
  add({"segoeui.ttf", "msyh.ttc", "yugothr.ttc", "malgun.ttf", "leelawui.ttf", "nirmala.ttf", "seguisym.ttf",
       "seguiemj.ttf", "simsunb.ttf", "roboto-regular.ttf", "notosans-regular.ttf", "dejavusans.ttf",
       "notosanscjk-regular.ttc", "wqy-microhei.ttc", "droidsansfallbackfull.ttf"});
  return places;
}

GlyphImage SystemFonts::paint(char32_t /*character*/, int /*height*/) const { return {}; }

SystemFonts::~SystemFonts() = default;

#elif defined(__APPLE__)

namespace walk {

struct SystemFonts::Lists {
  std::string folder = "/System/Library/Fonts/Supplemental/";
};

// Every Mac has these, and the last covers most scripts.
std::vector<FontPlace> SystemFonts::candidates(char32_t /*character*/, bool strong) const {
  return {{lists_->folder + (strong ? "Arial Bold.ttf" : "Arial.ttf")}, {lists_->folder + "Arial Unicode.ttf"}};
}

GlyphImage SystemFonts::paint(char32_t /*character*/, int /*height*/) const { return {}; }

SystemFonts::~SystemFonts() = default;

#else

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <imgui.h>
#include <stb_image_resize.h>

#include <algorithm>

namespace walk {
namespace {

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

// A font of coloured pictures has them in one size.
GlyphImage shrunk_picture(FT_Face face, char32_t character, int height) {
  if (FT_Select_Size(face, 0) != 0 || FT_Load_Char(face, character, FT_LOAD_COLOR) != 0) return {};
  const FT_Bitmap& picture = face->glyph->bitmap;
  if (picture.pixel_mode != FT_PIXEL_MODE_BGRA || picture.rows == 0) return {};
  const auto columns = static_cast<int>(picture.width);
  const auto rows = static_cast<int>(picture.rows);
  GlyphImage image{std::clamp(height * columns / rows, 1, 2 * height)};
  std::vector<unsigned char> bgra(static_cast<std::size_t>(4 * image.width * height));
  stbir_resize_uint8(picture.buffer, columns, rows, picture.pitch, bgra.data(), image.width, height, 0, 4);
  for (std::size_t at = 0; at < bgra.size(); at += 4) {
    image.pixels.push_back(IM_COL32(bgra[at + 2], bgra[at + 1], bgra[at], bgra[at + 3]));
  }
  return image;
}

}  // namespace

struct SystemFonts::Lists {
  FontList regular = fonts_like("Roboto,sans\\-serif:regular:scalable=true");
  FontList strong = fonts_like("Roboto,sans\\-serif:medium:scalable=true");
};

std::vector<FontPlace> SystemFonts::candidates(char32_t character, bool strong) const {
  const FontList& fonts = strong ? lists_->strong : lists_->regular;
  std::vector<FontPlace> places;
  for (int i = 0; fonts && i < fonts->nfont; ++i) {
    FcCharSet* characters = nullptr;
    FcChar8* path = nullptr;
    int index = 0;
    if (FcPatternGetCharSet(fonts->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch) continue;
    if (FcCharSetHasChar(characters, character) == FcFalse) continue;
    if (FcPatternGetString(fonts->fonts[i], FC_FILE, 0, &path) != FcResultMatch) continue;
    FcPatternGetInteger(fonts->fonts[i], FC_INDEX, 0, &index);
    places.push_back({reinterpret_cast<const char*>(path), index & 0xFFFF});  // the high bits pick a weight
  }
  return places;
}

GlyphImage SystemFonts::paint(char32_t character, int height) const {
  FT_Library library = nullptr;
  if (FT_Init_FreeType(&library) != 0) return {};
  GlyphImage image;
  for (const FontPlace& place : candidates(character, false)) {
    FT_Face face = nullptr;
    if (image.width == 0 && FT_New_Face(library, place.path.c_str(), place.index, &face) == 0) {
      image = shrunk_picture(face, character, height);
    }
  }
  FT_Done_FreeType(library);  // and its faces
  return image;
}

SystemFonts::~SystemFonts() {
  lists_.reset();
  FcFini();
}

#endif

SystemFonts::SystemFonts() : lists_{std::make_unique<Lists>()} {}

}  // namespace walk
