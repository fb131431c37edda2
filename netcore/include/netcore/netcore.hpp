// All that a game needs. Start with game.hpp, then world.hpp, server.hpp and client.hpp.
#pragma once

#include "netcore/client.hpp"
#include "netcore/fixed.hpp"
#include "netcore/game.hpp"
#include "netcore/invite.hpp"
#include "netcore/serialize.hpp"
#include "netcore/server.hpp"
#include "netcore/text.hpp"
#include "netcore/world.hpp"
