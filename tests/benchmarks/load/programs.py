"""The programs under test, each in a process of its own on loopback."""

import ctypes
import json
import re
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Iterator

TICK_RATE = 20


class BenchError(Exception):
    """A run whose figures would mean nothing."""


class Overloaded(BenchError):
    """The bots could not keep up."""


@dataclass(frozen=True)
class Process:
    handle: "subprocess.Popen[str]"
    log: IO[str]

    def cpu_seconds(self) -> float:
        """Of all its threads, in the kernel too."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.handle.pid, ctypes.byref(clock)) != 0:
            raise self.failure()
        return time.clock_gettime(clock.value)

    def resident_bytes(self) -> int:
        """Heap and stacks. The pages of its code come and go as the system pleases."""
        pages = Path(f"/proc/{self.handle.pid}/smaps_rollup").read_text()
        found = re.search(r"^Anonymous:\s+(\d+) kB", pages, re.MULTILINE)
        if not found:
            raise self.failure()
        return int(found[1]) * 1024

    def log_lines(self) -> list[str]:
        return Path(self.log.name).read_text().splitlines()

    def wait_for_log(self, text: str) -> str:
        while self.handle.poll() is None:
            for line in self.log_lines():
                if text in line:
                    return line
            time.sleep(0.05)
        raise self.failure()

    def listening_port(self) -> int:
        ready = self.handle.stdout.readline() if self.handle.stdout else ""
        if not ready.startswith("listening on "):
            raise self.failure()
        return int(ready.rpartition(":")[2])

    def failure(self) -> BenchError:
        return BenchError(" ".join(["a program has ended:", *self.log_lines()[-1:]]))


@dataclass(frozen=True)
class Server:
    process: Process
    port: int
    metrics_url: str | None  # None for one that writes its metrics to its log

    def metrics(self) -> dict[str, float]:
        """As of the server's last report, which is up to a second old."""
        if self.metrics_url is None:
            self.process.wait_for_log("}")
            last = [line for line in self.process.log_lines() if line.endswith("}")][-1]
            return {name: float(value) for name, value in json.loads(last).items()}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.metrics_url, timeout=10) as page:
            samples = [line.split() for line in page.read().decode().splitlines() if line.startswith("netcore_")]
        return {name.removeprefix("netcore_"): float(value) for name, value in samples}

    def wait_for_players(self, count: int) -> None:
        limit = time.monotonic() + 15
        while (players := self.metrics()["players"]) < count:
            if time.monotonic() > limit:
                raise Overloaded(f"only {players:.0f} of {count} players joined: the machine is overloaded")
            time.sleep(0.2)


@dataclass(frozen=True)
class Programs:
    folder: Path
    library_only: bool = False  # library-server stands in for netcore-server

    def output(self, name: str, flags: str) -> str:
        result = subprocess.run([self.folder / name, *flags.split()], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise BenchError(result.stderr.strip())
        return result.stdout

    @contextmanager
    def start(self, name: str, flags: str) -> Iterator[Process]:
        with tempfile.NamedTemporaryFile("w") as log:
            command = [str(self.folder / name), *flags.split()]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as handle:
                try:
                    yield Process(handle, log)
                finally:
                    handle.kill()

    @contextmanager
    def server(self, flags: str = "", lifetime: float = 120) -> Iterator[Server]:
        flags = f"--seconds {lifetime} {flags}"
        if self.library_only:
            with self.start("library-server", flags) as process:
                yield Server(process, process.listening_port(), None)
            return
        usual = "--bind 127.0.0.1 --port 0 --modes frame,state --metrics-port 0 --log-format json"
        with self.start("netcore-server", f"{usual} {flags}") as process:
            yield Server(process, process.listening_port(), json.loads(process.wait_for_log('"metrics"'))["metrics"])

    @contextmanager
    def bots(self, port: int, flags: str, lifetime: float = 120) -> Iterator[Process]:
        with self.start("walk-bots", f"--connect 127.0.0.1:{port} --seconds {lifetime} {flags}") as process:
            yield process
