/// Frame sync and state sync from one set of rules. Write a [Game], host it on a [Server], and join with a [Client].
library;

import 'dart:collection';
import 'dart:convert';
import 'dart:ffi';
import 'dart:io';
import 'dart:isolate';
import 'dart:math';
import 'dart:typed_data';

part 'src/client.dart';
part 'src/declarations.g.dart';
part 'src/fields.dart';
part 'src/game.dart';
part 'src/native.dart';
part 'src/server.dart';
part 'src/value_type.dart';
part 'src/world.dart';
