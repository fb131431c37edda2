#include "netcore/replay.hpp"

#include "record/playback.hpp"

namespace netcore {

using detail::Playback;
using detail::ReplayFile;

ReplayInfo read_replay_info(const std::string& path) { return ReplayFile{path}.info(); }

AnyReplay::AnyReplay(std::shared_ptr<const detail::Rules> rules, const std::string& path)
    : playback_{std::make_unique<Playback>(std::move(rules), std::make_shared<ReplayFile>(path))} {}

AnyReplay::AnyReplay(std::shared_ptr<const detail::Rules> rules, Bytes content)
    : playback_{std::make_unique<Playback>(
          std::move(rules), std::make_shared<ReplayFile>(detail::ReplaySource{std::move(content), "the replay"}))} {}

AnyReplay::AnyReplay(AnyReplay&& other) noexcept = default;
AnyReplay& AnyReplay::operator=(AnyReplay&& other) noexcept = default;
AnyReplay::~AnyReplay() = default;

const ReplayInfo& AnyReplay::info() const { return playback_->file().info(); }
Tick AnyReplay::tick() const { return playback_->tick(); }
const detail::Simulation& AnyReplay::simulation() const { return playback_->world(); }

bool AnyReplay::step() { return playback_->step(); }
void AnyReplay::seek(Tick tick) { playback_->seek(tick); }

Comparison AnyReplay::verify() const { return playback_->verify(); }
Comparison AnyReplay::diff(const AnyReplay& other) const { return playback_->diff(*other.playback_); }

}  // namespace netcore
