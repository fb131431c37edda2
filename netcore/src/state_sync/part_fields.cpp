#include "state_sync/part_fields.hpp"

namespace netcore::detail {
namespace {

class FlatSink final : public WordSink {
 public:
  FlatSink(Record& fields, Audience viewer) : fields_{&fields} { clearance = viewer; }

  void put(const FieldType& /*type*/, std::int64_t value) override { fields_->push_back(value); }
  bool admits(Audience fields) override {
    masked |= !covers(clearance, fields);
    return covers(clearance, fields);
  }

  bool masked = false;

 private:
  void put_word(std::uint64_t word, unsigned /*bits*/) override { fields_->push_back(static_cast<std::int64_t>(word)); }

  Record* fields_;
};

}  // namespace

bool flatten(const Simulation& world, EntityId id, Record& fields, Audience clearance) {
  fields.clear();
  FlatSink sink{fields, clearance};
  world.save_part(id, sink);
  return sink.masked;
}

bool unflatten(Simulation& world, EntityId id, Fields fields, Audience clearance) {
  FlatSource source{fields, clearance};
  world.load_part(id, source);
  return source.masked();
}

std::int64_t FlatSource::get(const FieldType& /*type*/) {
  if (rest_.empty()) fail_to_decode("the data ends too soon");
  const std::int64_t value = rest_.front();
  rest_ = rest_.subspan(1);
  return value;
}

bool FlatSource::admits(Audience fields) {
  masked_ |= !covers(clearance, fields);
  return covers(clearance, fields);
}

std::uint64_t FlatSource::get_word(unsigned /*bits*/) { return static_cast<std::uint64_t>(get({FieldKind::natural})); }

}  // namespace netcore::detail
