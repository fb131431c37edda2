// The Dart side of languages_test.py, which says what each command does.
import 'package:netcore/netcore.dart';

import 'sumo.dart';

void main(List<String> arguments) => switch (arguments) {
  ['host', final players] => host(int.parse(players)),
  ['join', final invite, final feed, final players] => join(invite, Mode.values.byName(feed), int.parse(players)),
  ['play', final path] => play(path),
  _ => throw ArgumentError.value(arguments),
};

void host(int players) {
  final game = Sumo();
  final server = Server(const ServerOptions(bind: '127.0.0.1', port: 0, seed: 1));
  server.host(game, rooms: const RoomOptions(tickRate: 30, roomExpiry: -1));
  final room = server.openRoom(game, 'main');
  print(server.invite());
  for (var shown = 0; players > 0; server.wait()) {
    server.update();
    if (shown != room.world.tick) print('${shown = room.world.tick} ${room.checksum}');
    players -= server.poll().where((event) => event.kind == ServerEventKind.playerLeft).length;
  }
}

void join(String invite, Mode mode, int players) {
  final client = Client(Sumo(), ClientOptions(address: invite, mode: mode, simulatedLink: true));
  client.setLink(const LinkConditions(roundTrip: 0.06, loss: 0.15));
  final input = Controls();
  for (var stage = 0; stage < 3; stage++) {
    if (stage == 1) client.setMode(mode = mode == Mode.frame ? Mode.state : Mode.frame);
    if (stage == 2) client.disconnect();
    if (stage == 2) client.rejoin();
    for (final seen = <int>{}; seen.length < 30; client.wait()) {
      client.update();
      final (stats, world) = (client.stats, client.confirmed());
      if (world == null || stats.status != Status.playing || stats.mainFeed != mode) continue;
      if (world.players.length >= players) players = 0;
      if (players > 0 || !seen.add(world.tick)) continue;
      print(
        '$stage ${mode.name} ${client.player()} ${world.tick} ${client.checksum} ${stats.desyncs} ${stats.lossDown}',
      );
      input.x = world.tick ~/ 6 % 3 - 1;
      input.y = world.tick ~/ 10 % 3 - 1;
      if (world.tick % 13 == 0) input.dash++;
      client.setInput(input);
    }
  }
  client.leave();
  for (final end = now() + 1000000000; now() < end; client.wait()) {
    client.update();
  }
}

void play(String path) {
  final replay = Replay(Sumo(), path);
  while (replay.step()) {
    final effects = replay.pollEvents().map((fired) => fired.event as Effect);
    final told = effects.map((effect) => ' ${effect.what.index} ${effect.x.floor()} ${effect.y.floor()}');
    print('${replay.world.tick} ${replay.checksum}${told.join()}');
  }
}
