// A game with every type of field and every hook. The tests of each language have the same.
import 'dart:math';

import 'package:netcore/netcore.dart';

final class Number implements Value {
  Number([this.value = 0]);

  int value;

  @override
  void describe(Fields fields) => value = fields.ranged('value', value, 0, 100);
}

final class Sample implements Value {
  bool flag = false;
  int ranged = 0, int32 = 0, uint32 = 0, int64 = 0;
  double fixed = 0, quantized = 0, angle = 0, float32 = 0, float64 = 0;
  String text = '';
  List<Number> cards = [];

  @override
  void describe(Fields fields) {
    flag = fields.flag('flag', flag);
    ranged = fields.ranged('ranged', ranged, -5, 5);
    int32 = fields.int32('int32', int32);
    uint32 = fields.uint32('uint32', uint32);
    int64 = fields.int64('int64', int64);
    fixed = fields.fixed('fixed', fixed);
    quantized = fields.quantized('quantized', quantized, -10, 10, 100);
    angle = fields.angle('angle', angle);
    float32 = fields.float32('float32', float32);
    float64 = fields.float64('float64', float64);
    text = fields.text('text', text, 16);
    cards = fields.list('cards', cards, 3, Number.new);
  }

  List<Object> get all => [
    flag,
    ranged,
    int32,
    uint32,
    int64,
    fixed,
    quantized,
    angle,
    float32,
    float64,
    text,
    ...cards.map((card) => card.value),
  ];

  void fill() {
    flag = true;
    ranged = -3;
    int32 = -70000;
    uint32 = 4000000000;
    int64 = -5000000000000;
    fixed = -1.5;
    quantized = 2.25;
    angle = -pi / 2;
    float32 = 0.5;
    float64 = 0.1;
    text = 'héllo';
    cards = [Number(7), Number(9)];
  }
}

final class Runner implements Value {
  double x = 0;
  int secret = 0;

  @override
  void describe(Fields fields) {
    x = fields.fixed('x', x);
    fields.onlyFor(Audience.owner);
    secret = fields.int32('secret', secret);
  }
}

final class Probe extends Game<Number, Runner, Sample>
    with HasReferee, HasValid, HasAllows, HasPresence, HasVisibility, HasCoast, HasBlend, HasPredicts, HasTargets {
  Probe()
    : super(
        'probe',
        input: Number.new,
        entities: [Runner.new],
        shared: Sample.new,
        settings: Number.new,
        commands: [Number.new],
        events: [Number.new],
        profile: Number.new,
      );

  final ran = <String>{};
  String? broken;
  World<Runner, Sample>? lastWorld;

  @override
  bool get privateEvents => true;

  @override
  void step(World<Runner, Sample> world, Frame<Number> frame) {
    _note('step');
    (lastWorld = world).shared.fill();
    for (final (:player, :profile) in frame.joins) {
      world.spawn(Runner()..secret = (profile as Number).value + (world.settings as Number).value, player: player);
    }
    world.entities.forEach((id, runner) => runner.x += frame.input(id.spawner).value);
  }

  @override
  void referee(World<Runner, Sample> world, Frame<Number> frame) {
    _note('referee');
    for (final (:player, :command) in frame.commands) {
      final reply = Number((command as Number).value + world.asSeenBy(player).length);
      world.emit(reply, delivery: Delivery.reliable, where: Presence(owner: player));
    }
  }

  @override
  bool valid(Number input) => _note('valid') && input.value != 13;
  @override
  bool allows(WorldView<Runner, Sample> world, int player, Value command) =>
      _note('allows') && (command as Number).value != 13;
  @override
  Presence presence(Runner entity, Value settings) => Presence(x: entity.x, sight: _note('presence') ? 1000 : 0);
  @override
  Visibility visibility(WorldView<Runner, Sample> world, Viewer viewer, Presence subject, EntityId entity) =>
      _note('visibility') && viewer.eyes.first.sight == 1000 ? Visibility.normal : Visibility.hidden;
  @override
  void coast(Runner entity, Value settings) => _note('coast');
  @override
  Runner blend(Runner from, Runner to, double share) => _note('blend') ? to : from;
  @override
  bool predicts(WorldView<Runner, Sample> world, int player, Runner entity) => !_note('predicts');
  @override
  bool canBeHit(Runner entity) => _note('canBeHit');

  bool _note(String hook) {
    ran.add(hook);
    return hook == broken ? throw FormatException('$hook is broken') : true;
  }
}
