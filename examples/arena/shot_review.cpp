#include "arena/shot_review.hpp"

#include <imgui.h>

#include <algorithm>

namespace arena {
namespace {

constexpr std::size_t most_unjudged = 32;
constexpr float zoom = 26;  // pixels to a unit
const ImVec2 close_up_size{200, 108};
constexpr ImU32 target_colour = IM_COL32(200, 205, 220, 255);
constexpr ImU32 faint = IM_COL32(120, 128, 148, 255);

// A box that shows a part of the field, for as long as it lives.
class CloseUp {
 public:
  CloseUp(const char* title, Vec2 middle) : middle_{middle} {
    ImGui::BeginGroup();
    ImGui::TextUnformatted(title);
    corner_ = ImGui::GetCursorScreenPos();
    ImGui::Dummy(close_up_size);
    canvas_.PushClipRect(corner_, ImGui::GetItemRectMax(), true);
    canvas_.AddRectFilled(corner_, ImGui::GetItemRectMax(), IM_COL32(26, 30, 40, 255));
  }
  CloseUp(const CloseUp&) = delete;
  CloseUp& operator=(const CloseUp&) = delete;
  ~CloseUp() {
    canvas_.PopClipRect();
    ImGui::EndGroup();
  }

  void draw_target(Vec2 place) { canvas_.AddCircleFilled(at(place), fighter_radius.to_float() * zoom, target_colour); }
  void draw_outline(Vec2 place) { canvas_.AddCircle(at(place), fighter_radius.to_float() * zoom, faint); }
  void draw_note(const char* text) { canvas_.AddText({corner_.x + 4, corner_.y + close_up_size.y - 16}, faint, text); }
  void draw_shot(Vec2 muzzle, Vec2 aim) {
    canvas_.AddLine(at(muzzle), at(muzzle + normalized(aim - muzzle) * rifle_range), IM_COL32(255, 190, 60, 255), 2);
  }

 private:
  [[nodiscard]] ImVec2 at(Vec2 place) const {
    return {corner_.x + close_up_size.x / 2 + (place.x - middle_.x).to_float() * zoom,
            corner_.y + close_up_size.y / 2 + (place.y - middle_.y).to_float() * zoom};
  }

  ImDrawList& canvas_ = *ImGui::GetWindowDrawList();
  Vec2 middle_;
  ImVec2 corner_;
};

}  // namespace

void ShotReview::note_shot(const World& view, const Fighter& me, Vec2 aim) {
  if (unjudged_.size() == most_unjudged) unjudged_.pop_front();
  Picture& picture = unjudged_.emplace_back(Picture{me.position, aim});
  for (const auto& [id, entity] : view.entities()) {
    if (const auto* fighter = std::get_if<Fighter>(&entity)) picture.fighters[id.spawner] = fighter->position;
  }
}

void ShotReview::note_verdict(const Verdict& verdict) {
  const auto shot = std::ranges::find(unjudged_, verdict.aim, &Picture::aim);
  if (shot == unjudged_.end()) return;
  seen_ = *shot;
  verdict_ = verdict;
  unjudged_.erase(unjudged_.begin(), shot + 1);
}

void ShotReview::draw() const {
  if (!verdict_) return ImGui::TextDisabled("Fire the rifle, to compare what you saw\nwith what the server judged.");
  if (!verdict_->target) return ImGui::TextDisabled("No enemy was in range of that shot.");
  const auto seen = seen_.fighters.find(verdict_->target);
  const Vec2 middle = verdict_->judged_at;
  {
    CloseUp mine{"You saw", middle};
    if (seen != seen_.fighters.end()) mine.draw_target(seen->second);
    mine.draw_shot(seen_.muzzle, seen_.aim);
  }
  ImGui::SameLine();
  CloseUp servers{verdict_->hit ? "The server judged: a hit" : "The server judged: a miss", middle};
  servers.draw_outline(verdict_->present_at);
  servers.draw_target(verdict_->judged_at);
  servers.draw_note("ring: where it was by then");
  servers.draw_shot(verdict_->muzzle, verdict_->aim);
}

}  // namespace arena
