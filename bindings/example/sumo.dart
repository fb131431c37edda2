// The rules of sumo.hpp, in Dart.
import 'dart:math';

import 'package:netcore/netcore.dart';

const ring = 3000, girth = 440, coinReach = 320, topSpeed = 400, roundTicks = 1800;

final class Controls implements Value {
  int x = 0, y = 0, dash = 0;

  @override
  void describe(Fields fields) {
    x = fields.ranged('x', x, -1, 1);
    y = fields.ranged('y', y, -1, 1);
    dash = fields.presses('dash', dash);
  }
}

sealed class Thing implements Value {
  double x = 0, y = 0;

  @override
  void describe(Fields fields) {
    x = fields.fixed('x', x);
    y = fields.fixed('y', y);
  }

  void place(Dice dice, int spread) {
    x = dice.between(-spread, spread).toDouble();
    y = dice.between(-spread, spread).toDouble();
  }
}

final class Coin extends Thing {}

final class Wrestler extends Thing {
  int vx = 0, vy = 0, rest = 0, coins = 0, falls = 0;

  @override
  void describe(Fields fields) {
    super.describe(fields);
    vx = fields.ranged('vx', vx, -topSpeed, topSpeed);
    vy = fields.ranged('vy', vy, -topSpeed, topSpeed);
    rest = fields.ranged('rest', rest, 0, 30);
    coins = fields.int32('coins', coins);
    falls = fields.teleports('falls', falls);
  }

  void push(int x, int y) {
    vx = (vx + x).clamp(-topSpeed, topSpeed);
    vy = (vy + y).clamp(-topSpeed, topSpeed);
  }
}

final class Honours implements Value {
  int champion = 0;

  @override
  void describe(Fields fields) => champion = fields.uint32('champion', champion);
}

enum What { bump, coin, fall }

final class Effect implements Value {
  Effect([this.what = What.bump, this.x = 0, this.y = 0]);

  What what;
  double x, y;

  @override
  void describe(Fields fields) {
    what = fields.choice('what', what, What.values);
    x = fields.fixed('x', x);
    y = fields.fixed('y', y);
  }
}

final class Sumo extends Game<Controls, Thing, Honours> with HasReferee {
  Sumo()
    : super('sumo', input: Controls.new, entities: [Wrestler.new, Coin.new], shared: Honours.new, events: [Effect.new]);

  @override
  void step(World<Thing, Honours> world, Frame<Controls> frame) {
    for (final (:player, profile: _) in frame.joins) {
      world.spawn(Wrestler()..place(world.dice(EntityId(player, 1)), 1200), player: player);
    }
    frame.leaves.forEach(world.despawnAll);
    final moved = <Wrestler>[];
    for (final MapEntry(:key, value: one) in world.entities.entries) {
      if (one is! Wrestler) continue;
      final input = frame.input(key.spawner);
      final dashes = one.rest == 0 && frame.presses(key.spawner, (input) => input.dash) > 0;
      one.rest = dashes ? 30 : max(one.rest - 1, 0);
      one.push(input.x * (dashes ? 130 : 7) - one.vx ~/ 12, input.y * (dashes ? 130 : 7) - one.vy ~/ 12);
      one.x += one.vx;
      one.y += one.vy;
      for (final other in moved) {
        _bump(world, one, other);
      }
      moved.add(one);
    }
  }

  @override
  void referee(World<Thing, Honours> world, Frame<Controls> frame) {
    final roundEnds = world.tick % roundTicks == 0;
    var most = 0;
    for (final MapEntry(:key, value: one) in world.entities.entries) {
      if (one is! Wrestler) continue;
      for (final MapEntry(key: prize, value: coin) in world.entities.entries) {
        if (coin is! Coin || !_isWithin(coin.x - one.x, coin.y - one.y, coinReach) || !world.despawn(prize)) continue;
        one.coins++;
        world.emit(Effect(What.coin, coin.x, coin.y), delivery: Delivery.confirmed);
      }
      if (!_isWithin(one.x, one.y, ring)) {
        world.emit(Effect(What.fall, one.x, one.y), delivery: Delivery.confirmed);
        one.place(world.dice(key), 1200);
        one.vx = one.vy = one.rest = 0;
        one.coins ~/= 2;
        one.falls++;
      }
      if (roundEnds && one.coins > most) world.shared.champion = key.spawner;
      most = max(most, one.coins);
      if (roundEnds) one.coins = 0;
    }
    final fewCoins = world.entities.length < world.players.length + 5;
    if (world.tick % 30 == 0 && fewCoins) world.spawn(Coin()..place(world.dice(), 2000));
  }

  static bool _isWithin(double x, double y, int reach) => x * x + y * y < reach * reach;

  static void _bump(World<Thing, Honours> world, Wrestler one, Wrestler other) {
    final (x, y) = ((other.x - one.x).floor(), (other.y - one.y).floor());
    final (closing, span) = ((one.vx - other.vx) * x + (one.vy - other.vy) * y, 4 * (x * x + y * y));
    if (!_isWithin(other.x - one.x, other.y - one.y, girth) || closing <= 0) return;
    one.push(-5 * closing * x ~/ span, -5 * closing * y ~/ span);
    other.push(5 * closing * x ~/ span, 5 * closing * y ~/ span);
    world.emit(Effect(What.bump, one.x + x ~/ 2, one.y + y ~/ 2));
  }
}
