// A game's types as a list of fields, to tell whether two programs in different languages mean the same by them.
#pragma once

#include <string>
#include <vector>

#include "netcore/detail/simulation.hpp"

namespace netcore::detail {

struct SchemaField {
  std::string type;   // "Input", or "Entity (kind 1)"
  std::string path;   // "position.x"
  std::string holds;  // "a whole number from 0 to 100, only for its owner"

  template <class Archive>
  void serialize(Archive& archive) {
    archive(type, path, holds);
  }
};

using Schema = std::vector<SchemaField>;

Schema schema_of(const Rules& rules);
// Names the first field that differs; empty if none does. Each language spells names in its own way, so their letter
// case and underscores do not count, and a field with no name fits any.
std::string schema_difference(const Schema& server, const Schema& client);

}  // namespace netcore::detail
