// The system's fonts, with each character baked only once something needs it.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "app/platform/stand_ins.hpp"

namespace walk {

enum class Face : std::uint8_t { body, small, heading, title };

/// Valid during one picture.
ImFont* font_of(Face face);

class Fonts {
 public:
  Fonts();
  ~Fonts();

  /// From the next picture on, these characters are drawn if any font of the system has them.
  void need(std::string_view wanted);
  /// Call it between pictures. Returns whether ImGui's atlas was replaced.
  bool bake(float pixels_per_unit);

 private:
  class Catalogue;
  struct File;

  std::unique_ptr<Catalogue> catalogue_;
  std::set<ImWchar> needed_;
  std::map<const File*, std::vector<ImWchar>> ranges_;  // in ImGui's form: first, last, first, last, ..., 0
  std::vector<ImWchar> painted_;                        // those that ImGui cannot bake by itself
  float baked_scale_ = 0;
  bool is_stale_ = false;
};

}  // namespace walk
