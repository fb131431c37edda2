#include "record/retention.hpp"

#include <filesystem>

namespace netcore::detail {

void Retention::offer(std::string path, std::uint64_t size) {
  if (limit_ == UINT64_MAX) return;  // nothing will ever be removed
  closed_bytes_ += size;
  removable_.push_back({std::move(path), size});
}

bool Retention::reserve(std::uint64_t bytes) {
  const auto fits = [&] { return open_bytes_ + closed_bytes_ + bytes <= limit_; };
  for (; !fits() && !removable_.empty(); removable_.pop_front()) {
    const Removable& oldest = removable_.front();
    std::error_code error;
    if (std::filesystem::remove(oldest.path, error)) removed_.push_back(oldest.path);
    if (error) {
      errors_.push_back("cannot remove " + oldest.path + ": " + error.message());
    } else {
      closed_bytes_ -= oldest.size;
    }
  }
  return fits();
}

}  // namespace netcore::detail
