#include "wire/inputs.hpp"

#include <gtest/gtest.h>

#include "netcore/room.hpp"
#include "netcore/world.hpp"

namespace netcore::detail {
namespace {

Packed random_input(Dice& dice, int most_bits) {
  BitWriter bits;
  for (int left = dice.between(0, most_bits); left > 0; --left) bits.write(dice.next(), 1);
  return bits.to_packed();
}

// The same, with a bit flipped, cut short, grown, or new.
Packed input_after(const Packed& before, Dice& dice, int most_bits) {
  const auto place = static_cast<std::size_t>(dice.between(0, static_cast<int>(before.bits)));
  BitWriter bits;
  bits.append(BitReader{before}.first(place));
  BitReader rest{before};
  rest.read_packed(place);
  switch (dice.between(0, 4)) {
    case 0: return before;
    case 1:
      if (rest.left() > 0) bits.write_flag(!rest.read_flag());
      bits.append(rest);
      break;
    case 2: break;
    case 3: bits.append(BitReader{random_input(dice, most_bits - static_cast<int>(place))}); break;
    default: return random_input(dice, most_bits);
  }
  return bits.to_packed();
}

std::size_t bits_for_one_seat(const std::vector<Packed>& inputs) {
  BitWriter out;
  write_inputs(out, inputs, 1);
  return out.size();
}

TEST(InputCoding, AnyRunOfInputsComesBackExactly) {
  Dice dice{1};
  std::vector<Packed> read;
  for (int run = 0; run < 500; ++run) {
    const auto seats = static_cast<std::size_t>(dice.between(1, 4));
    const int most_bits = run % 10 == 0 ? 8 * static_cast<int>(max_input_size) : 40;
    std::vector<Packed> inputs(seats * static_cast<std::size_t>(dice.between(0, 8)));
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      inputs[at] = at < seats ? random_input(dice, most_bits) : input_after(inputs[at - seats], dice, most_bits);
    }
    BitWriter out;
    write_inputs(out, inputs, seats);
    BitReader in = out.reader();
    read_inputs(in, seats, read);
    ASSERT_EQ(read, inputs) << run;
    ASSERT_EQ(in.left(), 0U) << run;
  }
}

TEST(InputCoding, ALaterInputCostsOnlyWhatMoves) {
  std::vector<Packed> inputs(4, Packed{std::string(32, 'a'), 256});
  const std::size_t held = bits_for_one_seat(inputs);
  inputs.push_back(inputs.back());
  EXPECT_EQ(bits_for_one_seat(inputs), held + 1);

  inputs.back().bytes[9] = '\x12';
  const std::size_t moved = bits_for_one_seat(inputs);
  inputs.push_back(inputs.back());
  inputs.back().bytes[9] = '\x23';
  EXPECT_EQ(bits_for_one_seat(inputs), moved + 2 + 8);
}

TEST(InputCoding, NoiseIsRefusedOrGivesInputsWithinTheLimits) {
  Dice dice{2};
  std::vector<Packed> read;
  int accepted = 0;
  for (int run = 0; run < 3000; ++run) {
    const Packed noise = random_input(dice, 300);
    BitReader in{noise};
    try {
      read_inputs(in, 1, read);
    } catch (const DecodeError&) {
      continue;
    }
    ++accepted;
    for (const Packed& input : read) {
      ASSERT_LE(input.bytes.size(), max_input_size);
      ASSERT_EQ(BitReader{input}.read_packed(input.bits), input) << "bits are set past its end";
    }
  }
  EXPECT_GT(accepted, 300);
}

}  // namespace
}  // namespace netcore::detail
