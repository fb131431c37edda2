// The rules of Zone that only its server has.
#pragma once

#include "zone/zone.hpp"

namespace zone {

struct ServerRules : Zone {
  /// Characters come and go, and chests appear and are opened.
  static void referee(World& world, const Frame& frame);
  /// No player may make a chest. What the server's program submits is not asked about.
  static bool allows(const World& /*world*/, netcore::PlayerId /*player*/, const Chest& /*chest*/) { return false; }
};

/// One room, which the server's program opens and which never expires.
netcore::LobbyOptions lobby();

}  // namespace zone

extern template netcore::CompiledRules netcore::make_rules(zone::ServerRules);
