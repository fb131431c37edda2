part of '../netcore.dart';

/// How values of one type lie in native memory: the kind if there are several, and then each kind's fields.
final class _ValueType<T extends Value> {
  _ValueType(this._role, this._kinds) {
    if (_kinds.isEmpty) throw ArgumentError('$_role needs a class; None stands for no fields');
    if (_kinds.length > 1) {
      _fields.add(
        (raw, memory) =>
            raw
              ..name = memory.text('kind')
              ..type = _fieldTypeKind
              ..size = 1
              ..high = _kinds.length - 1,
      );
      size = 1;
    }
    for (final (index, blank) in _kinds.indexed) {
      final (sample, lister) = (blank(), _Lister(size, _kinds.length > 1 ? 1 << index : 0));
      sample.describe(lister);
      _indices[sample.runtimeType] = index;
      _starts.add(size);
      _fields.addAll(lister.found);
      size = lister._at;
    }
  }

  final String _role;
  final List<T Function()> _kinds;
  final _indices = <Type, int>{};
  final _starts = <int>[];
  final _fields = <void Function(_RawField raw, _Arena memory)>[];
  int size = 0;

  void describe(_RawType raw, _Arena memory) {
    raw
      ..size = _uint32(size)
      ..fieldCount = _fields.length
      ..fields = memory<_RawField>(_fields.length);
    for (final (index, fill) in _fields.indexed) {
      fill(raw.fields[index], memory);
    }
    final blank = memory.allocate<Void>(size);
    for (final kind in _kinds) {
      write(kind(), blank);
    }
    raw.blank = blank;
  }

  T read(Pointer<Void> array, [int index = 0]) {
    final bytes = _bytesOf(array, index);
    final kind = _kinds.length > 1 ? bytes.getUint8(0) : 0;
    return _kinds[kind]()..describe(_Reader(bytes, _starts[kind]));
  }

  void write(Value value, Pointer<Void> array, [int index = 0]) {
    final kind =
        _indices[value.runtimeType] ?? (throw ArgumentError("A ${value.runtimeType} is none of the game's $_role"));
    final bytes = _bytesOf(array, index);
    if (_kinds.length > 1) bytes.setUint8(0, kind);
    value.describe(_Writer(bytes, _starts[kind]));
  }

  Pointer<Void> put(Value? value, _Arena memory) {
    if (value == null) return nullptr;
    final place = memory.allocate<Void>(size);
    write(value, place);
    return place;
  }

  Map<EntityId, T> readAll(_RawEntities raw) =>
      UnmodifiableMapView({for (var row = 0; row < raw.count; row++) EntityId._(raw.ids[row]): read(raw.values, row)});

  void writeAll(Iterable<T> values, _RawEntities raw) {
    for (final (row, value) in values.indexed) {
      write(value, raw.values, row);
    }
  }

  ByteData _bytesOf(Pointer<Void> array, int index) =>
      size == 0 ? ByteData(0) : ByteData.sublistView((array.cast<Uint8>() + index * size).asTypedList(size));
}
