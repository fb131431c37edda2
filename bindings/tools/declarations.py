#!/usr/bin/env python3
"""Writes a binding's raw declarations, and its classes for options and stats, from netcore.h.

  declarations.py csharp|dart|godot|godot-native FOLDER
"""

import sys
from pathlib import Path

import csharp_writer
import dart_writer
import godot_writer
from c_header import HEADER, read_header

WRITERS = {"csharp": csharp_writer.files, "dart": dart_writer.files, "godot": godot_writer.files,
           "godot-native": godot_writer.native_files}


def main(arguments: list[str]) -> None:
    if len(arguments) != 2 or arguments[0] not in WRITERS:
        sys.exit(__doc__)
    folder = Path(arguments[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in WRITERS[arguments[0]](read_header(HEADER.read_text(encoding="utf-8"))).items():
        note = "#" if name.endswith(".gd") else "//"
        (folder / name).write_text("\n".join([f"{note} Generated from netcore.h.", *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
