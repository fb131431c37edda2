"""Single measurements. Each starts the programs that it needs, and ends them."""

import json
import sys
import time
from collections import deque
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Iterator

from programs import TICK_RATE, BenchError, Overloaded, Programs
from slow_link import SlowLink, Traffic

ROUND_TRIP = 0.1
WARM_UP = 1.5
INPUT_BYTES = 1


@dataclass(frozen=True)
class Crowd:
    players: int
    room_size: int
    mode: str
    map: str = "courtyard"

    def server_flags(self) -> str:
        return f"--max-players {self.players} --room-size {self.room_size} --map {self.map}"

    def bot_flags(self, count: int, seed: int = 1) -> str:
        return f"--count {count} --per-room {self.room_size} --mode {self.mode} --seed {seed}"


@dataclass(frozen=True)
class Load:
    microseconds: float  # of CPU, for each player and tick
    memory: float  # bytes for each player, above the idle server


def relay_microseconds(programs: Programs, protocol: str, players: int, seconds: int) -> float:
    return float(programs.output("bare-relay", f"{protocol} {players} {seconds}"))


def load(programs: Programs, crowd: Crowd, seconds: int) -> Load:
    """One process of bots leaves the server a core to itself. On a slow machine they need a share of that too."""
    try:
        return load_from(programs, crowd, seconds, bot_processes=1)
    except Overloaded as error:
        print(f"bench: {error}; trying two processes of bots", file=sys.stderr)
        return load_from(programs, crowd, seconds, bot_processes=2)


def load_from(programs: Programs, crowd: Crowd, seconds: int, bot_processes: int) -> Load:
    with programs.server(crowd.server_flags()) as server, ExitStack() as bots:
        server.metrics()  # The first scrape takes memory that is no player's.
        idle_memory = server.process.resident_bytes()
        for number in range(bot_processes):
            flags = crowd.bot_flags(crowd.players // bot_processes, seed=number + 1)
            room = "shared" if crowd.room_size == crowd.players else f"part{number}"
            bots.enter_context(programs.bots(server.port, f"{flags} --load --room {room}"))
        server.wait_for_players(crowd.players)
        time.sleep(WARM_UP)

        before = server.metrics()
        start, cpu = time.monotonic(), server.process.cpu_seconds()
        time.sleep(seconds)
        core_share = (server.process.cpu_seconds() - cpu) / (time.monotonic() - start)
        after = server.metrics()
        memory = server.process.resident_bytes() - idle_memory

    require_full_load(before, after, crowd)
    return Load(
        microseconds=core_share * 1e6 / crowd.players / TICK_RATE,
        memory=memory / crowd.players,
    )


def require_full_load(before: dict[str, float], after: dict[str, float], crowd: Crowd) -> None:
    if after["desyncs_total"] > 0:
        raise BenchError("a bot lost sync")
    grown = {name: after[name] - before.get(name, 0) for name in after}
    # A server that is sent less than its players owe it looks cheaper than it is.
    if grown['datagrams_total{direction="received"}'] < 0.9 * grown["ticks_total"] * crowd.room_size:
        raise Overloaded("too few inputs arrived: the machine is overloaded")
    # So does one that falls behind, and gives ticks up.
    if grown["late_ticks_total"] > 0.05 * grown["ticks_total"]:
        raise Overloaded("too many ticks were late: the machine is overloaded")


def side_by_side(builds: list[Programs], crowd: Crowd, seconds: int) -> list[float]:
    """The CPU time of servers that run at once, so that a change in the machine's speed touches them all alike."""
    with ExitStack() as stack:
        servers = [stack.enter_context(programs.server(crowd.server_flags())) for programs in builds]
        for programs, server in zip(builds, servers):
            stack.enter_context(programs.bots(server.port, crowd.bot_flags(crowd.players) + " --load"))
        for server in servers:
            server.wait_for_players(crowd.players)
        time.sleep(WARM_UP)

        before = [(server.metrics(), server.process.cpu_seconds()) for server in servers]
        time.sleep(seconds)
        costs = [server.process.cpu_seconds() - cpu for server, (_, cpu) in zip(servers, before)]
        for server, (metrics, _) in zip(servers, before):
            require_full_load(metrics, server.metrics(), crowd)
    return costs


def bytes_per_second(programs: Programs, crowd: Crowd, probes: int, seconds: int) -> Traffic:
    """For each of `probes` players behind a slow link. The rest of the room connects directly."""
    with programs.server(crowd.server_flags()) as server, ExitStack() as stack:
        if others := crowd.players - probes:
            stack.enter_context(programs.bots(server.port, crowd.bot_flags(others, seed=2) + " --load"))
            server.wait_for_players(others)
        link = stack.enter_context(closing(SlowLink(server.port, ROUND_TRIP)))
        stack.enter_context(programs.bots(link.port, crowd.bot_flags(probes)))
        link.carry(2 * WARM_UP)
        total = link.carry(seconds)
        if server.metrics()["players"] < crowd.players:
            raise BenchError("a bot behind the slow link is not playing")
    return Traffic(total.up / probes / seconds, total.down / probes / seconds)


def planned_bytes_per_second(programs: Programs, crowd: Crowd) -> Traffic:
    flags = f"plan --input-bytes {INPUT_BYTES} --players {crowd.room_size} --tick-rate {TICK_RATE} --json"
    player = json.loads(programs.output("netcore-server", flags))[crowd.mode]["player"]
    return Traffic(player["up"]["bytes_per_second"], player["down"]["bytes_per_second"])


def idle_core_share(programs: Programs, seconds: int) -> float:
    with programs.server() as server:
        time.sleep(WARM_UP)
        cpu = server.process.cpu_seconds()
        time.sleep(seconds)
        return (server.process.cpu_seconds() - cpu) / seconds


@dataclass(frozen=True)
class MemorySample:
    minute: int
    joins: int
    players: int
    resident: int
    frame_logs: int


def memory_under_churn(programs: Programs, minutes: int) -> Iterator[MemorySample]:
    """Groups of bots stay for 20 s. Half join one lasting room, half open their own, and a third of all crash."""
    group_size, groups_at_once, groups_per_minute = 12, 4, 12  # Each minute is like the last, so they compare.
    interval = 60 / groups_per_minute
    groups: deque[ExitStack] = deque()
    with programs.server("--max-players 1000 --room-size 200", minutes * 60 + 60) as server, ExitStack() as everyone:
        for number in range(minutes * groups_per_minute):
            room = "lasting" if number % 2 == 0 else f"brief{number}"
            feed = ("--mode state", "--mode both", "--switch-every 3", "--join history")[number // 2 % 6 % 4]
            # One that would stay longer is killed.
            lifetime = groups_at_once * interval + (interval if number % 3 == 0 else -1)
            groups.append(everyone.enter_context(ExitStack()))
            flags = f"--count {group_size} --room {room} --seed {number} --load {feed}"
            groups[-1].enter_context(programs.bots(server.port, flags, lifetime))
            time.sleep(interval)
            if len(groups) == groups_at_once:
                groups.popleft().close()

            minute, rest = divmod(number + 1, groups_per_minute)
            if rest == 0:
                metrics = server.metrics()
                yield MemorySample(minute, (number + 1) * group_size, int(metrics["players"]),
                                   server.process.resident_bytes(), int(metrics["frame_log_bytes"]))
