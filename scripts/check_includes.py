#!/usr/bin/env python3
"""Checks that includes point the way the architecture says. Takes the project's root, by default this checkout."""

import os
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

BELOW_THE_ENDS = {"wire", "platform", "world", "transport", "security", "rendezvous", "connection", "frame_sync",
                  "state_sync", "record"}
# Each folder of netcore/src, and the others that it may use.
LAYERS: dict[str, set[str]] = {
    "wire": set(),
    "platform": set(),
    "world": {"wire"},
    "transport": {"wire", "platform"},
    "security": {"wire", "transport"},
    "rendezvous": {"wire", "platform", "transport", "security"},
    "connection": {"wire", "transport", "security", "rendezvous"},
    "frame_sync": {"wire", "world"},
    "state_sync": {"wire", "platform", "world"},
    "record": {"wire", "world", "platform", "frame_sync"},
    "transfer": BELOW_THE_ENDS,
    "server": BELOW_THE_ENDS | {"transfer"},
    "client": BELOW_THE_ENDS,
}

WINDOW = r"SDL|imgui"
PROGRAMS_ONLY = r"CLI/|spdlog/|fmt/|toml\+\+/|nlohmann/|prometheus/|httplib"
THREADS = r"(future|pthread\.h)$"  # <thread> is also where sleep_for lives: see STARTS_THREAD.
NO_THREADS = "only src/platform/background starts threads, to wait for the disk"
SYSTEM = r"(sys|arpa|net|netinet|linux)/|(unistd|fcntl|poll|netdb|ifaddrs|io|windows|winsock2|ws2tcpip)\.h$"
# Where, what must not be included there, and why.
BANS = [
    (r"netcore/include/", r"enet/|sodium", "public headers do not show ENet or libsodium"),
    (r"netcore/(include|src)/", f"{WINDOW}|{PROGRAMS_ONLY}", "the library needs only ENet, cereal and libsodium"),
    (r"netcore/(include/|src/(?!platform/background\.))", THREADS, NO_THREADS),
    (r"(?!tests/|.*/platform/)", SYSTEM, "calls to the operating system belong in a folder named platform"),
    (r"server_app/|cli/(?!imgui_backend)|demo_game/(rules|tools)/", WINDOW, "this builds without SDL"),
]

STARTS_THREAD = re.compile(r"std::j?thread\b")
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
DEFINITION = re.compile(r"^(?:class|struct) (\w+)[^;]*\{", re.MULTILINE)
DECLARATION = re.compile(r"^(?:class|struct) (\w+);", re.MULTILINE)


def layer_of(root: Path, path: Path) -> str | None:
    sources = root / "netcore/src"
    return path.relative_to(sources).parts[0] if path.is_relative_to(sources) else None


def faults_of_include(root: Path, source: Path, header: str) -> Iterator[str]:
    place = source.relative_to(root).as_posix()
    yield from (why for where, what, why in BANS if re.match(where, place) and re.match(what, header))

    candidates = (Path(os.path.normpath(folder / header)) for folder in (source.parent, root / "netcore/src"))
    used = next((layer_of(root, path) for path in candidates if path.is_file()), None)
    user = layer_of(root, source)
    if used is None or used == user:
        return
    if place.startswith("netcore/include/"):
        yield "a public header cannot use a private one"
    elif user is not None and used not in LAYERS.get(user, set()):
        yield f"{user} may not use {used}"


def cycles_in(root: Path, layer: str) -> Iterator[str]:
    """A header and its source are one module. A forward declaration counts as a use, so it cannot hide a cycle."""
    texts: dict[str, str] = {}
    for source in sorted((root / "netcore/src" / layer).glob("*.[ch]pp")):
        texts[source.stem] = texts.get(source.stem, "") + source.read_text(encoding="utf-8")
    homes = {name: module for module, text in texts.items() for name in DEFINITION.findall(text)}
    uses = {
        module: {*re.findall(rf'#include "{layer}/(\w+)\.hpp"', text)}
        | {homes[name] for name in DECLARATION.findall(text) if name in homes}
        for module, text in texts.items()
    }
    try:
        TopologicalSorter({module: used - {module} for module, used in uses.items()}).prepare()
    except CycleError as error:
        yield f"netcore/src/{layer}: these use each other: {' -> '.join(reversed(error.args[1]))}"


def faults_in(root: Path) -> Iterator[str]:
    for folder in sorted((root / "netcore/src").glob("*/")):
        if folder.is_dir() and folder.name not in LAYERS:
            yield f"{folder.relative_to(root)}: add this folder to LAYERS in {Path(__file__).name}"
    for layer in LAYERS:
        yield from cycles_in(root, layer)
    for top in ("netcore", "cli", "demo_game", "server_app", "bindings/c"):
        for source in sorted((root / top).rglob("*.[ch]pp")):
            for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), start=1):
                if include := INCLUDE.match(line):
                    for why in faults_of_include(root, source, include[1]):
                        yield f"{source.relative_to(root)}:{number}: {include[1]}: {why}"
                elif top == "netcore" and STARTS_THREAD.search(line):
                    yield f"{source.relative_to(root)}:{number}: {NO_THREADS}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    faults = list(faults_in(root.resolve()))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
