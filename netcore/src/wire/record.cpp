#include "wire/record.hpp"

#include <algorithm>
#include <cstring>

#include "wire/packing.hpp"

namespace netcore::detail {

void WordSink::put_bytes(ByteView bytes) {
  while (!bytes.empty()) {
    std::uint64_t word = 0;
    const std::size_t count = std::min(bytes.size(), sizeof word);
    std::memcpy(&word, bytes.data(), count);
    put_word(word, static_cast<unsigned>(count * 8));
    bytes = bytes.subspan(count);
  }
}

void WordSource::get_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), sizeof(std::uint64_t));
    const std::uint64_t word = get_word(static_cast<unsigned>(count * 8));
    std::memcpy(bytes.data(), &word, count);
    bytes = bytes.subspan(count);
  }
}

void RecordSink::put(const FieldType& /*type*/, std::int64_t value) { record_->push_back(value); }

void RecordSink::put_word(std::uint64_t word, unsigned /*bits*/) {
  put({FieldKind::natural}, static_cast<std::int64_t>(word));
}

std::int64_t RecordSource::get(const FieldType& type) {
  if (rest_.empty()) fail_to_decode("the data ends too soon");
  const std::int64_t value = rest_.front();
  rest_ = rest_.subspan(1);
  return check_after_loading(type, value);
}

std::uint64_t RecordSource::get_word(unsigned /*bits*/) {
  return static_cast<std::uint64_t>(get({FieldKind::natural}));
}

}  // namespace netcore::detail
