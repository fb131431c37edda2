part of '../netcore.dart';

/// One of a game's types. All that the rules change must be in a field.
abstract interface class Value {
  /// Passes each field through [fields], always the same ones in the same order: `x = fields.fixed('x', x);`
  void describe(Fields fields);
}

/// Stands in for a type that a game leaves out.
final class None implements Value {
  @override
  void describe(Fields fields) {}
}

/// Reads, writes or lists the fields of a [Value]. Names ignore case and underscores, and a dot shows nesting.
///
/// The view blends doubles, and no other fields. Those that are held in steps are rounded when a hook returns.
sealed class Fields {
  Fields._(this._at);

  int _at;

  bool flag(String name, bool value) => _whole(name, value ? 1 : 0, _fieldTypeBool, 1) != 0;

  /// In just the bits that its range needs.
  int ranged(String name, int value, int low, int high) =>
      _whole(name, value, _fieldTypeRanged, 8, low: low, high: high);
  int int32(String name, int value) => _whole(name, _int32(value, name), _fieldTypeInt, 4);
  int int64(String name, int value) => _whole(name, value, _fieldTypeInt, 8);

  /// Such as a player's id.
  int uint32(String name, int value) => _whole(name, _uint32(value, name), _fieldTypeUint, 4).toUnsigned(32);

  T choice<T extends Enum>(String name, T value, List<T> values) =>
      values[ranged(name, value.index, 0, values.length - 1)];

  /// Add 1 for each press of a button, and read them with [Frame.presses].
  int presses(String name, int value) => _whole(name, value & 15, _fieldTypePresses, 1);

  /// Add 1 when the entity jumps, and the view blends nothing across that tick.
  int teleports(String name, int value) => _whole(name, value & 15, _fieldTypeTeleports, 1);

  /// From -32,768 to just under 32,768, in steps of 1/65,536, rounded toward zero.
  double fixed(String name, double value) => _whole(name, _toFixed(value), _fieldTypeFixed, 4) / 65536;

  /// From [low] to [high], in the nearest step of 1/[perUnit].
  double quantized(String name, double value, int low, int high, int perUnit) {
    final steps = ((value.isNaN ? 0 : value).clamp(low, high) * perUnit).round();
    return _whole(name, steps, _fieldTypeQuantized, 4, low: low, high: high, perUnit: perUnit) / perUnit;
  }

  /// In radians, with 65,536 steps to the turn. The view turns it the short way.
  double angle(String name, double value) {
    const step = pi / 32768;
    return _whole(name, value.isFinite ? (value / step).round().toSigned(16) : 0, _fieldTypeAngle, 2) * step;
  }

  double float64(String name, double value) {
    final bits = ByteData(8)..setFloat64(0, value);
    return (bits..setInt64(0, _whole(name, bits.getInt64(0), _fieldTypeFloat, 8))).getFloat64(0);
  }

  double float32(String name, double value) {
    final bits = ByteData(4)..setFloat32(0, value);
    return (bits..setInt32(0, _whole(name, bits.getInt32(0), _fieldTypeFloat, 4))).getFloat32(0);
  }

  /// Of at most [capacity] bytes of UTF-8.
  String text(String name, String value, int capacity);

  /// Of at most [capacity] elements, which [blank] makes.
  List<T> list<T extends Value>(String name, List<T> value, int capacity, T Function() blank);

  /// Who is sent the fields that follow. Other clients hold those of a new value.
  void onlyFor(Audience audience) {}

  int _whole(String name, int value, int type, int size, {int low = 0, int high = 0, int perUnit = 0});

  /// The offset of the next [size] bytes.
  int _take(int size) => (_at += size) - size;
}

int _toFixed(double value) => value.isNaN ? 0 : (value * 65536).clamp(-0x80000000, 0x7fffffff).truncate();

/// Functions that give the same result on every machine, in steps of 1/65,536. Those of `dart:math` may not.
abstract final class FixedMath {
  static double sqrt(double value) => _c.fixedSqrt(_toFixed(value)) / 65536;
  static double sin(double radians) => _c.fixedSin(_toFixed(radians)) / 65536;
  static double cos(double radians) => _c.fixedCos(_toFixed(radians)) / 65536;
  static double atan2(double y, double x) => _c.fixedAtan2(_toFixed(y), _toFixed(x)) / 65536;
}

int _sizeOf(Value value) {
  final lister = _Lister(0);
  value.describe(lister);
  return lister._at;
}

/// Notes how to fill in a `netcore_field` for each field.
final class _Lister extends Fields {
  _Lister(super.at, [this._kinds = 0]) : super._();

  final int _kinds;
  final found = <void Function(_RawField raw, _Arena memory)>[];
  var _audience = Audience.automatic;

  @override
  void onlyFor(Audience audience) => _audience = audience;

  @override
  String text(String name, String value, int capacity) {
    _add(name, _fieldTypeText, capacity + 1, (_) {});
    return value;
  }

  @override
  List<T> list<T extends Value>(String name, List<T> value, int capacity, T Function() blank) {
    final (start, element) = (_at + 4, _Lister(_at + 4));
    blank().describe(element);
    final stride = element._at - start;
    _add(
      name,
      _fieldTypeList,
      4,
      (raw) =>
          raw
            ..high = capacity
            ..members = element.found.length
            ..stride = stride,
    );
    found.addAll(element.found);
    _take(capacity * stride);
    return value;
  }

  @override
  int _whole(String name, int value, int type, int size, {int low = 0, int high = 0, int perUnit = 0}) {
    _add(
      name,
      type,
      size,
      (raw) =>
          raw
            ..low = low
            ..high = high
            ..perUnit = _int32(perUnit),
    );
    return value;
  }

  void _add(String name, int type, int size, void Function(_RawField raw) rest) {
    final (offset, audience) = (_take(size), _audience);
    found.add(
      (raw, memory) => rest(
        raw
          ..name = memory.text(name)
          ..type = type
          ..offset = offset
          ..size = size
          ..kinds = _kinds
          ..audience = audience._code,
      ),
    );
  }
}

final class _Reader extends Fields {
  _Reader(this._bytes, super.at) : super._();

  final ByteData _bytes;

  @override
  String text(String name, String value, int capacity) {
    final room = Uint8List.sublistView(_bytes, _take(capacity + 1), _at);
    return utf8.decode(room.sublist(0, room.indexOf(0)), allowMalformed: true);
  }

  @override
  List<T> list<T extends Value>(String name, List<T> value, int capacity, T Function() blank) {
    final count = uint32(name, 0);
    final end = _at + capacity * _sizeOf(blank());
    final elements = [for (var index = 0; index < count; index++) blank()..describe(this)];
    _at = end;
    return elements;
  }

  @override
  int _whole(String name, int value, int type, int size, {int low = 0, int high = 0, int perUnit = 0}) =>
      switch (size) {
        1 => _bytes.getInt8(_take(1)),
        2 => _bytes.getInt16(_take(2), Endian.host),
        4 => _bytes.getInt32(_take(4), Endian.host),
        _ => _bytes.getInt64(_take(8), Endian.host),
      };
}

final class _Writer extends Fields {
  _Writer(this._bytes, super.at) : super._();

  final ByteData _bytes;

  @override
  String text(String name, String value, int capacity) {
    final bytes = _encodeText(value);
    _inRange(bytes.length, 0, capacity, 'the bytes of $name');
    Uint8List.sublistView(_bytes, _take(capacity + 1), _at)
      ..fillRange(0, capacity + 1, 0)
      ..setAll(0, bytes);
    return value;
  }

  @override
  List<T> list<T extends Value>(String name, List<T> value, int capacity, T Function() blank) {
    uint32(name, _inRange(value.length, 0, capacity, 'the length of $name'));
    final end = _at + capacity * _sizeOf(blank());
    for (final element in value) {
      element.describe(this);
    }
    _at = end;
    return value;
  }

  @override
  int _whole(String name, int value, int type, int size, {int low = 0, int high = 0, int perUnit = 0}) {
    switch (size) {
      case 1:
        _bytes.setInt8(_take(1), value);
      case 2:
        _bytes.setInt16(_take(2), value, Endian.host);
      case 4:
        _bytes.setInt32(_take(4), value, Endian.host);
      default:
        _bytes.setInt64(_take(8), value, Endian.host);
    }
    return value;
  }
}
