#!/usr/bin/env python3
"""Fails if netcore.h breaks a program that was built against a release.

  abi.py check [LIBRARY]   against c/released.abi; LIBRARY must export the header's functions and nothing else
  abi.py record            at a release
"""

import subprocess
import sys
from typing import Iterator

from c_header import HEADER, Function, Header, read_header

RELEASED = HEADER.parents[2] / "released.abi"


def signature(function: Function) -> str:
    return f"{function.result.c_type}({', '.join(each.c_type for each in function.parameters)})"


def facts_of(header: Header) -> dict[str, str]:
    facts: dict[str, str] = {}
    for enum in header.enums.values():
        facts |= {constant.name: f"{enum.name} {constant.value}" for constant in enum.constants}
    for struct in header.structs.values():
        offsets, size = header.layout(struct)
        facts[struct.name] = f"{size} bytes"
        facts |= {f"{struct.name}.{each.name}": f"{each.c_type} at {offsets[each.name]}" for each in struct.members}
    return facts | {name: signature(function) for name, function in (header.hooks | header.functions).items()}


def breaks(released: dict[str, str], header: Header) -> Iterator[str]:
    now = facts_of(header)
    for name, fact in released.items():
        may_grow = name in header.structs and header.structs[name].is_sized
        if now.get(name) != fact and not may_grow:
            yield f"{name} was released as {fact}, and is now {now.get(name, 'gone')}"
    # An old program leaves anything in its padding, so a new member must lie past that too.
    for struct in header.structs.values():
        old_size = int(released.get(struct.name, "0").split()[0])
        for member, offset in header.layout(struct)[0].items():
            if f"{struct.name}.{member}" not in released and offset < old_size:
                yield f"{struct.name}.{member} is new, and lies inside the {old_size} bytes that were released"


def wrong_exports(library: str, header: Header) -> Iterator[str]:
    listing = subprocess.run(["nm", "--dynamic", "--defined-only", library], check=True, capture_output=True, text=True)
    exported = {line.split()[-1] for line in listing.stdout.splitlines()}
    if "libenet.so" in subprocess.check_output(["readelf", "--dynamic", library], text=True):
        # The system's ENet calls these in place of its own. The packages have ENet compiled in.
        exported = {name for name in exported if not name.startswith("enet_")}
    yield from (f"{library} lacks {name}" for name in sorted(header.functions.keys() - exported))
    yield from (f"{library} also exports {name}" for name in sorted(exported - header.functions.keys()))


def read_released() -> dict[str, str]:
    return dict(line.split(": ", 1) for line in RELEASED.read_text(encoding="utf-8").splitlines())


def main(arguments: list[str]) -> int:
    header = read_header(HEADER.read_text(encoding="utf-8"))
    if arguments != ["record"] and arguments[:1] != ["check"]:
        sys.exit(__doc__)
    faults = list(breaks(read_released(), header))
    for library in arguments[1:]:
        faults += wrong_exports(library, header)
    if arguments == ["record"] and not faults:
        RELEASED.write_text("".join(f"{name}: {fact}\n" for name, fact in facts_of(header).items()), encoding="utf-8")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
