// A page cannot read the system's fonts, so these two come with it.
#include "app/platform/system_fonts.hpp"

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

}  // namespace walk
