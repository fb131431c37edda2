import 'package:netcore/netcore.dart';

import 'probe.dart';
import 'sumo.dart';

void main() {
  final tests = [
    everyHookRunsAndSecretsStay,
    fieldsAreThoseOfCpp,
    aHooksErrorComesBackWithItsStack,
    anotherSchemaIsRefusedByField,
    misuseIsNamed,
  ];
  for (final test in tests) {
    test(Match());
  }
  print('Dart: ${tests.length} tests passed');
}

void everyHookRunsAndSecretsStay(Match match) {
  final (one, other) = (match.join(match.game), match.join(match.game));
  one.setInput(Number(2));
  match.run(100);
  one.setInput(Number(13));
  one.send(Number(13));
  one.send(Number(40));
  match.run(100);

  expect(match.game.ran.length, 10);
  expect(one.stats.inputsRefused > 0, true);
  expect((one.pollEvents().single.event as Number).value, 42);
  expect(other.pollEvents().length, 0);
  final id = EntityId(one.player(), 1);
  final (own, seen) = (one.confirmed()!.entities[id]!, other.confirmed()!.entities[id]!);
  expect((own.secret, seen.secret, seen.x > 10), (12, 0, true));
  one.leave();
  match.run(20);
  final (:player, :owned) = match.room.pollLeavers().single;
  expect((player.name, owned[id]?.secret), ('player', 12));
}

void fieldsAreThoseOfCpp(Match match) {
  match.run(10);
  final copy = match.server.openRoom(match.game, 'copy', saved: match.room.save());
  expect(copy.checksum, 1630227523); // as in tests/c_api/schema_test.cpp
  expect('${copy.world.shared.all}', '${(Sample()..fill()).all}');
  expect(match.server.rooms.length, 2);
}

void aHooksErrorComesBackWithItsStack(Match _) {
  for (final hook in 'step referee valid allows presence visibility coast blend predicts canBeHit'.split(' ')) {
    final match = Match();
    final one = match.join(match.game);
    match.join(match.game);
    match.run(100);
    match.game.broken = hook;
    one.setInput(Number(2));
    one.send(Number(1));
    final (error, stack) = thrown<FormatException>(() => match.run(100));
    expect((error.message, '$stack'.contains('Probe.$hook')), ('$hook is broken', true));
    match.game.broken = null;
    match.run(10);
  }
}

final class Stranger extends Game<Controls, Runner, Sample> {
  Stranger() : super('probe', input: Controls.new, entities: [Runner.new], shared: Sample.new);

  @override
  void step(World<Runner, Sample> world, Frame<Controls> frame) => world.finish();
}

void anotherSchemaIsRefusedByField(Match match) {
  final client = match.join(Stranger());
  match.run(50);
  final notice = client.poll().single;
  expect((notice.reason, notice.text.contains('Input field value')), (Reason.versionMismatch, true));
}

void misuseIsNamed(Match match) {
  final client = match.join(match.game);
  match.run(50);
  expect(thrown<NetcoreException>(() => client.setInput(Number(101))).$1.message.contains('value holds 101'), true);
  expect(
    '${thrown<ArgumentError>(() => client.send(Coin())).$1}'.contains("Coin is none of the game's commands"),
    true,
  );
  expect(thrown<NetcoreException>(() => Replay(match.game, 'missing')).$1.code, Result.badData);
  thrown<StateError>(() => match.game.lastWorld!.players);
  client.close();
  expect(thrown<NetcoreException>(client.update).$1.code, Result.badHandle);
}

void expect(Object? actual, Object? wanted) {
  if (actual != wanted) throw AssertionError('Expected $wanted, and got $actual');
}

(T, StackTrace) thrown<T extends Object>(void Function() action) {
  try {
    action();
  } on T catch (error, stack) {
    return (error, stack);
  }
  throw AssertionError('Expected a $T');
}

final class Match {
  Match() {
    server = Server(ServerOptions(network: _network, seed: 1));
    server.host(game, settings: Number(5), lobby: const LobbyOptions(reviewJoins: true));
    room = server.openRoom(game, 'main');
  }

  final game = Probe();
  late final Server server;
  late final Room<Runner, Sample> room;
  final _network = MemoryNetwork();
  final _clients = <Client>[];
  var _now = 0;

  Client<I, Runner, Sample> join<I extends Value>(Game<I, Runner, Sample> rules) {
    final client = Client(rules, ClientOptions(network: _network));
    _clients.add(client);
    return client;
  }

  void run(int pictures) {
    for (; pictures > 0; pictures--) {
      server.update(_now += 16000000);
      for (final event in server.poll().where((event) => event.kind == ServerEventKind.joinRequested)) {
        server.admitWithProfile(event.request, game, Number(7));
      }
      for (final client in _clients) {
        client.update(_now);
        client.view();
      }
    }
  }
}
