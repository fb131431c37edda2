#!/usr/bin/env python3
"""Measures netcore-server with real processes on loopback, and prints the tables of docs/operate/performance.md."""

import argparse
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Callable, Iterator

import runs
from programs import BenchError, Programs
from runs import Crowd, Load

FRAME_ROOMS = Crowd(1000, 10, "frame")
STATE_ROOMS = Crowd(1000, 10, "state")
LARGE_ROOM = Crowd(1000, 1000, "state", "open:120")
SMALL_ROOM = Crowd(100, 100, "state", "open:31")
HALF_CROWDS = (Crowd(500, 10, "frame"), Crowd(500, 10, "state"), Crowd(500, 500, "state", "open:85"))


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    limit: str = ""
    holds: bool = True

    def __str__(self) -> str:
        return f"| {self.measure:<52} | {self.figure:<42} | {self.limit + ('' if self.holds else ' MISSED'):<16} |"


@dataclass(frozen=True)
class Bench:
    programs: Programs
    other: Programs | None
    rounds: int
    seconds: int

    def cpu(self) -> Iterator[Row]:
        """Relays and servers take turns, so that a change in the machine's speed touches them all."""
        relays: dict[str, list[float]] = {"udp": [], "enet": []}
        loads: dict[Crowd, list[Load]] = {crowd: [] for crowd in (FRAME_ROOMS, STATE_ROOMS, LARGE_ROOM, SMALL_ROOM)}
        for _ in range(self.rounds):
            for protocol, costs in relays.items():
                costs.append(runs.relay_microseconds(self.programs, protocol, FRAME_ROOMS.players, self.seconds))
            for crowd, results in loads.items():
                results.append(runs.load(self.programs, crowd, self.seconds))

        def cost_of(crowd: Crowd) -> list[float]:
            return [result.microseconds for result in loads[crowd]]

        yield cpu_row("plain UDP relay", relays["udp"], relays["enet"])
        yield cpu_row("bare ENet relay", relays["enet"], relays["enet"])
        yield cpu_row("frame feed, 100 rooms of 10", cost_of(FRAME_ROOMS), relays["enet"], 1.5)
        yield cpu_row("state feed, 100 rooms of 10", cost_of(STATE_ROOMS), relays["enet"], 1.75)
        yield cpu_row("state feed, one room of 1,000", cost_of(LARGE_ROOM), relays["enet"], 2.0)
        yield cpu_row("that room against one of 100", cost_of(LARGE_ROOM), cost_of(SMALL_ROOM), 1.5)
        for crowd, results in loads.items():
            kib = statistics.median(result.memory for result in results) / 1024
            yield Row(f"Memory per player, {describe(crowd)}", f"{kib:.1f} KiB", "32 KiB", kib <= 32)

    def compare(self) -> Iterator[Row]:
        """netcore-server beside a server of the library alone, and beside another build's. Each has its own bots."""
        rivals = [("the library alone", Programs(self.programs.folder, library_only=True), 0.9, 1.1)]
        if self.other:
            rivals.append(("the other build", self.other, 0.0, 1.0))
        for crowd, (name, rival, least, most) in product(HALF_CROWDS, rivals):
            pairs = [runs.side_by_side([self.programs, rival], crowd, self.seconds) for _ in range(self.rounds)]
            ratios = [ours / theirs for ours, theirs in pairs]
            ratio = statistics.median(ratios)
            yield Row(f"{describe(crowd)}, against {name}", f"{ratio:.2f}× ({min(ratios):.2f} to {max(ratios):.2f})",
                      f"{least}× to {most}×", least <= ratio <= most)

    def traffic(self) -> Iterator[Row]:
        cases = [(Crowd(4, 4, "frame"), 4, 1500), (Crowd(4, 4, "state"), 4, 1700), (LARGE_ROOM, 32, 3600)]
        with ThreadPoolExecutor() as pool:
            results = [pool.submit(runs.bytes_per_second, self.programs, crowd, probes, 3 * self.seconds)
                       for crowd, probes, _ in cases]
        for (crowd, _, limit), result in zip(cases, results):
            measured, planned = result.result(), runs.planned_bytes_per_second(self.programs, crowd)
            yield bytes_row(f"up, {describe(crowd)}", measured.up, planned.up, 1500)
            yield bytes_row(f"down, {describe(crowd)}", measured.down, planned.down, limit)

    def idle(self) -> Iterator[Row]:
        share = runs.idle_core_share(self.programs, self.seconds)
        yield Row("CPU, idle server", f"{share:.3%} of a core", "0.5%", share <= 0.005)

    def players(self) -> Iterator[Row]:
        for line in self.programs.output("players-benchmark", "").splitlines():
            feed, _, figure = line.partition(": ")
            yield Row(f"Most players, 99% of ticks on time, {feed}", figure)

    def memory(self) -> Iterator[Row]:
        """Seats wait two minutes for those who crashed, so the load is level from the third minute on."""
        rest: dict[int, int] = {}
        for sample in runs.memory_under_churn(self.programs, minutes=10):
            rest[sample.minute] = (sample.resident - sample.frame_logs) // 1024
            yield Row(f"Memory, minute {sample.minute}: {sample.joins:,} joins, {sample.players} playing",
                      f"{rest[sample.minute]:,} KiB, and {sample.frame_logs // 1024:,} KiB of frame logs")
        growth = rest[10] - rest[3]
        yield Row("Memory, from minute 3 to 10", f"{growth:+,} KiB", "256 KiB", growth <= 256)


def describe(crowd: Crowd) -> str:
    return f"{crowd.mode} feed, {crowd.room_size:,} to a room"


def cpu_row(what: str, costs: list[float], yardstick: list[float], limit: float | None = None) -> Row:
    cost = statistics.median(costs)
    ratio = cost / statistics.median(yardstick)
    figure = f"{ratio:.2f}×: {cost:.2f} µs ({min(costs):.2f} to {max(costs):.2f})"
    return Row(f"CPU, {what}", figure, f"{limit}×" if limit else "", limit is None or ratio <= limit)


def bytes_row(what: str, measured: float, planned: float, limit: int) -> Row:
    error = planned / measured - 1
    return Row(f"Bytes {what}", f"{measured:,.0f} B/s, planner {error:+.0%}", f"{limit:,} B/s, 15%",
               measured <= limit and abs(error) <= 0.15)


PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "cpu": Bench.cpu,
    "traffic": Bench.traffic,
    "idle": Bench.idle,
    "players": Bench.players,
    "compare": Bench.compare,
    "memory": Bench.memory,
}
USUAL_PARTS = [name for name in PARTS if name not in ("compare", "memory")]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"{', '.join(PARTS)}; by default all but the last two")
    parser.add_argument("--programs", type=Path, required=True, help="the folder of the programs to measure")
    parser.add_argument("--against", type=Path, help="for compare: the folder of another build's programs")
    parser.add_argument("--rounds", type=positive, default=3, help="runs to take each CPU figure's median of")
    parser.add_argument("--seconds", type=int, choices=range(2, 31), metavar="2..30", default=4, help="of each run")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {part}")
    if arguments.against and "compare" not in arguments.parts:
        parser.error("--against is for the part named compare")
    return arguments


def main() -> int:
    arguments = read_arguments()
    other = Programs(arguments.against) if arguments.against else None
    bench = Bench(Programs(arguments.programs), other, arguments.rounds, arguments.seconds)
    print(Row("Measure", "Figure", "Limit"), Row("-" * 52, "-" * 42, "-" * 16), sep="\n", flush=True)
    all_hold = True
    try:
        for part in arguments.parts or USUAL_PARTS:
            for row in PARTS[part](bench):
                print(row, flush=True)
                all_hold &= row.holds
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 0 if all_hold else 1


if __name__ == "__main__":
    sys.exit(main())
