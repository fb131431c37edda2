#include "world/untrusted.hpp"

#include <algorithm>

#include "netcore/detail/simulation.hpp"
#include "wire/packing.hpp"

namespace netcore::detail {
namespace {

// Half of the limit, so that `step` can put the value inside others and the world can still be saved.
void load_shallow(BitReader& in, Loader value) {
  BitSource source{in};
  source.nesting_limit = max_nesting / 2;
  value(source);
}

// A game's own `load` may take what its `save` throws at, or writes in a form that it cannot read. Such a value would
// make the world fail on a later tick.
bool can_be_saved(Slot value, ByteView loaded_from) {
  const Packed saved = pack_bits(value.save);
  return std::ranges::equal(std::as_bytes(std::span{saved.bytes}), loaded_from) || value.loads(saved);
}

}  // namespace

bool unpack_from_client(ByteView bytes, Slot value) {
  return false_if_it_throws([&] {
    BitReader in{bytes};
    load_shallow(in, value.load);
    in.expect_end();
    return can_be_saved(value, bytes);
  });
}

bool unpack_from_client(const Packed& packed, Slot value) {
  return false_if_it_throws([&] {
    BitReader in{packed};
    load_shallow(in, value.load);
    return in.left() == 0 && can_be_saved(value, std::as_bytes(std::span{packed.bytes}));
  });
}

void unpack_settings(ByteView bytes, Slot settings) {
  if (!unpack_from_client(bytes, settings)) {
    unpack(bytes, settings.load);  // for its message
    fail_to_decode("the settings nest too deeply, or cannot be saved again");
  }
  if (withholds(settings.save, Audience::everyone)) {
    fail_to_decode("every client is sent the settings, so `only_for` cannot be in them: use Shared");
  }
}

}  // namespace netcore::detail
