// Real matches to start fuzzing from. Blind mutation would hardly ever get past a join, so an input's first byte picks
// a scene and how much of its recording is played, and the rest is a script that goes on from there.
#pragma once

#include <vector>

#include "support/script.hpp"

namespace fuzz {

using netcore::Bytes;
using netcore::ByteView;
using test_support::ScriptedTransport;
using End = ScriptedTransport::End;

/// Runs a real Server, or a real Client, on one input. An exception that leaves either is a finding.
void play(End end, ByteView input);

/// Inputs that go on just as the recorded matches did.
std::vector<Bytes> seeds_for(End end);

}  // namespace fuzz
