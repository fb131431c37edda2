#pragma once

#include <imgui.h>

#include <span>

namespace walk {

/// Builds the atlas, with these characters added to `fonts` as the browser draws them. Only in a page.
void build_with_canvas_glyphs(ImFontAtlas& atlas, std::span<ImFont* const> fonts, std::span<const ImWchar> characters);

}  // namespace walk
