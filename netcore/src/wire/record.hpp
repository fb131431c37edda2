// A value flattened to numbers, for code that compares or changes fields without knowing the type.
#pragma once

#include <cstdint>
#include <vector>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {

// One number for each field, and one for each eight bytes of text or raw data.
using Record = std::vector<std::int64_t>;

// A sink that takes bytes as the words that a Record holds.
class WordSink : public FieldSink {
 public:
  void put_bytes(ByteView bytes) final;

 protected:
  ~WordSink() = default;
  virtual void put_word(std::uint64_t word, unsigned bits) = 0;
};

class WordSource : public FieldSource {
 public:
  void get_bytes(std::span<std::byte> bytes) final;

 protected:
  ~WordSource() = default;
  virtual std::uint64_t get_word(unsigned bits) = 0;
};

// Replaces what `record` holds.
class RecordSink final : public WordSink {
 public:
  explicit RecordSink(Record& record) : record_{&record} { record.clear(); }

  void put(const FieldType& type, std::int64_t value) override;

 private:
  void put_word(std::uint64_t word, unsigned bits) override;

  Record* record_;
};

class RecordSource final : public WordSource {
 public:
  explicit RecordSource(std::span<const std::int64_t> record) : rest_{record} {}

  std::int64_t get(const FieldType& type) override;
  [[nodiscard]] std::size_t most_left() const override { return rest_.size() * 8; }

 private:
  std::uint64_t get_word(unsigned bits) override;

  std::span<const std::int64_t> rest_;
};

}  // namespace netcore::detail
