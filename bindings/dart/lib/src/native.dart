part of '../netcore.dart';

/// A call that netcore refused, or that the system could not do.
final class NetcoreException implements Exception {
  const NetcoreException._(this.code, this.message);

  final Result code;
  final String message;

  @override
  String toString() => 'NetcoreException: $message';
}

/// The time that `update` takes by default, in nanoseconds.
int now() => _c.now();

/// Owns one of netcore's handles, until [close].
abstract base class NativeObject {
  NativeObject._(this._id);

  final int _id;

  void close() => _c.destroy(_id);
}

/// For tests and for playing alone. Time on it is whatever `update` is told.
final class MemoryNetwork extends NativeObject {
  MemoryNetwork({int seed = 1}) : super._(_create((_, id) => _c.networkCreate(seed, id)));
}

/// While it is updated, it asks the local networks for discoverable servers.
final class Discovery extends NativeObject {
  Discovery() : super._(_create((_, id) => _c.discoveryCreate(id)));

  void update() => _check(_c.update(_id, now()));

  List<FoundServer> get servers => _using((memory) {
    final raw = _RawFoundServer.empty(memory);
    return [for (var index = 0; _check(_c.discoveryServer(_id, index, raw)); index++) FoundServer._(raw.ref)];
  });
}

final _c = _Functions(_openLibrary());

// A program that is run from source takes the package's own library. A compiled one has it beside itself, or where
// the system looks.
DynamicLibrary _openLibrary() {
  final name = Platform.isWindows ? 'netcore_c.dll' : 'libnetcore_c.${Platform.isMacOS ? 'dylib' : 'so'}';
  final places = [
    _packageUri()?.resolve('../native/${Abi.current()}/$name'),
    Uri.file(Platform.resolvedExecutable).resolve(name),
  ];
  final found = places.nonNulls.map(File.fromUri).where((file) => file.existsSync());
  return DynamicLibrary.open(found.firstOrNull?.path ?? name);
}

Uri? _packageUri() {
  try {
    return Isolate.resolvePackageUriSync(Uri.parse('package:netcore/netcore.dart'));
  } on UnsupportedError {
    return null;
  }
}

(Object, StackTrace)? _thrownByHook;

/// False if there was no such thing. Throws for an error.
bool _check(int code) {
  if (code >= 0) return code == 0;
  if (_thrownByHook case (final error, final stack) when code == Result.callbackFailed._code) {
    _thrownByHook = null;
    Error.throwWithStackTrace(error, stack);
  }
  throw NetcoreException._(Result._of(code), _readText(_c.error()));
}

int _inRange(int value, int low, int high, [String? name]) => RangeError.checkValueInInterval(value, low, high, name);
int _int32(int value, [String? name]) => _inRange(value, -0x80000000, 0x7fffffff, name);
int _uint32(int value, [String? name]) => _inRange(value, 0, 0xffffffff, name);

String _readText(Pointer<Uint8> text) {
  var size = 0;
  while (text != nullptr && text[size] != 0) {
    size++;
  }
  return size == 0 ? '' : utf8.decode(text.asTypedList(size), allowMalformed: true);
}

Uint8List _encodeText(String text) {
  if (text.contains('\x00')) throw ArgumentError.value(text, 'text', 'A text cannot hold a 0 character');
  return utf8.encode(text);
}

/// Zeroed native memory that lasts for one call.
final class _Arena implements Allocator {
  final _blocks = <Pointer<Void>>[];

  @override
  Pointer<T> allocate<T extends NativeType>(int byteCount, {int? alignment}) {
    _blocks.add(_c.allocate(_uint32(byteCount)));
    return _blocks.last == nullptr ? throw const OutOfMemoryError() : _blocks.last.cast();
  }

  @override
  void free(Pointer<NativeType> pointer) {
    if (_blocks.remove(pointer)) _c.free(pointer.cast());
  }

  /// A 0 follows the bytes.
  Pointer<Uint8> bytes(Uint8List bytes) => this<Uint8>(bytes.length + 1)..asTypedList(bytes.length).setAll(0, bytes);
  Pointer<Uint8> text(String? text) => text == null ? nullptr : bytes(_encodeText(text));
}

T _using<T>(T Function(_Arena memory) work) {
  final memory = _Arena();
  try {
    return work(memory);
  } finally {
    memory._blocks.forEach(_c.free);
  }
}

/// The handle, or 0 if there was no such thing.
int _create(int Function(_Arena memory, Pointer<Uint64> id) call) => _using((memory) {
  final id = memory<Uint64>();
  _check(call(memory, id));
  return id.value;
});

int _readNumber(int Function(_Arena memory, Pointer<Uint32> number) call) => _using((memory) {
  final number = memory<Uint32>();
  _check(call(memory, number));
  return number.value;
});

String _readString(int Function(_Arena memory, Pointer<Pointer<Uint8>> text) call) => _using((memory) {
  final text = memory<Pointer<Uint8>>();
  _check(call(memory, text));
  return _readText(text.value);
});

List<RoomListing> _listRooms(int id) => _using((memory) {
  final raw = _RawRoomListing.empty(memory);
  return [for (var index = 0; _check(_c.listRoom(id, index, raw)); index++) RoomListing._(raw.ref)];
});
