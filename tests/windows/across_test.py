"""Windows programs under Wine, with Linux ones. scripts/windows runs this in a network namespace of its own."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WINDOWS_BUILD = Path(os.environ["WINDOWS_BUILD"])
SYSTEMS = ("linux", "windows")
PATIENCE = 60


def command(system: str, program: str) -> list[str]:
    if system == "linux":
        return [f"{ROOT}/build/bin/{program}"]
    return ["wine", f"{WINDOWS_BUILD}/bin/{program}.exe"]


def eventually(find: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise AssertionError(f"never saw {what}")
        time.sleep(0.05)
    return found


def lines_in(file: Path) -> list[str]:
    return file.read_bytes().rpartition(b"\n")[0].decode().split("\n") if file.exists() else []


def trace_in(file: Path) -> list[Any]:
    return [json.loads(line) for line in lines_in(file) if line]


class Programs(unittest.TestCase):
    """Each test has a folder with a Chinese name, and its programs end with it."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" 存档")))
        self.logs: dict[int, Path] = {}

    def start(self, *words: object, **options: Any) -> subprocess.Popen[bytes]:
        log = self.folder / f"log-{len(self.logs)}"
        with log.open("ab") as file:
            process = subprocess.Popen([str(word) for word in words], stdin=subprocess.DEVNULL, stdout=file,
                                       stderr=file, **options)
        self.logs[process.pid] = log
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def line_with(self, process: subprocess.Popen[bytes], text: str) -> str:
        log = self.logs[process.pid]
        return str(eventually(lambda: [line for line in lines_in(log) if text in line], f"{text!r} in {log}")[0])

    def finish(self, process: subprocess.Popen[bytes], status: int = 0) -> list[str]:
        self.assertEqual(process.wait(PATIENCE), status, lines_in(self.logs[process.pid]))
        return lines_in(self.logs[process.pid])

    def run_to_end(self, system: str, program: str, *flags: object, status: int = 0) -> list[str]:
        return self.finish(self.start(*command(system, program), *flags), status)

    def serve(self, system: str, *flags: object) -> tuple[subprocess.Popen[bytes], str]:
        server = self.start(*command(system, "netcore-server"), *flags)
        return server, self.line_with(server, "listening on ").rpartition(":")[2]


class Play(Programs):
    def test_bots_of_both_systems_agree_on_a_server_of_either(self) -> None:
        for host, address in zip(SYSTEMS, ("[::1]", "127.0.0.1")):
            _, port = self.serve(host, "--port", 0, "--map", "open:8", "--password", "口令")
            traces = {(system, feed): self.folder / f"{host}-{system}-{feed}"
                      for system in SYSTEMS for feed in ("frame", "state")}
            crowds = [self.start(*command(system, "walk-bots"), "--connect", f"{address}:{port}", "--mode", feed,
                                 "--password", "口令", "--trace", trace, "--json")
                      for (system, feed), trace in traces.items()]
            eventually(lambda: all(sum(len(line["walkers"]) == 4 for line in trace_in(trace)) > 60
                                   for trace in traces.values()), "four walkers in every trace")
            for bots in crowds:
                bots.send_signal(signal.SIGINT)
                self.assertEqual(json.loads(self.finish(bots)[-1])["desyncs"], 0)

            worlds = [{line["tick"]: line["walkers"] for line in trace_in(trace)} for trace in traces.values()]
            shared = set.intersection(*map(set, worlds))
            self.assertGreater(len({str(worlds[0][tick]) for tick in shared}), 10)
            for tick in shared:
                self.assertEqual([world[tick] for world in worlds], [worlds[0][tick]] * 4)

    def test_bad_input_reads_the_same_on_both(self) -> None:
        (self.folder / "file").touch()
        _, port = self.serve("windows", "--bind", "127.0.0.1", "--port", 0)
        for program, flags, status, cause in (
            ("netcore-server", ("--bind", "127.0.0.1", "--port", port), 1, "the port is in use"),
            ("netcore-server", ("--port", 0, "--data-dir", self.folder / "file/data"), 1, "cannot make the folder"),
            ("netcore-server", ("--config", self.folder / "没有.toml"), 2, "没有.toml: No such file or directory"),
            ("walk-bots", ("--connect", "192.0.2.1", "--seconds", 1), 1, "192.0.2.1"),  # There is no route.
        ):
            for system in SYSTEMS:
                self.assertIn(cause, self.run_to_end(system, program, *flags, status=status)[-1])


class Storage(Programs):
    def test_a_killed_server_resumes_on_either_system(self) -> None:
        data = self.folder / "数据"
        server, port = self.serve("windows", "--port", 0, "--data-dir", data)
        trace = self.folder / "trace"
        bots = self.start(*command("linux", "walk-bots"), "--connect", f"127.0.0.1:{port}", "--trace", trace, "--json")
        for system in ("windows", "linux", "windows", None):
            seen = len(trace_in(trace))
            eventually(lambda: len(trace_in(trace)) > seen + 40, "more ticks")
            if system:
                server.kill()
                server.wait()
                server, _ = self.serve(system, "--port", port, "--data-dir", data)
                self.line_with(server, "room_resumed")
                self.line_with(server, "player_returned")
        bots.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(self.finish(bots)[-1])["desyncs"], 0)
        self.assertEqual({line["player"] for line in trace_in(trace)}, {1})
        server.send_signal(signal.SIGINT)
        self.assertIn("stopped", self.finish(server)[-1])
        for system in SYSTEMS:
            self.run_to_end(system, "walk-replay", "verify", next(data.glob("*.replay")))

    def test_the_first_release_opens_as_notepad_saves_it(self) -> None:
        samples = Path(shutil.copytree(ROOT / "tests/release/samples/1.0", self.folder / "旧版"))
        for name, encoding in (("server.toml", "utf-16"), ("cave.map", "utf-16"), ("password", "utf-16"),
                               ("bots.seats", "utf-8-sig"), ("data/server.key", "utf-16")):
            (samples / name).write_text((samples / name).read_text(), encoding=encoding, newline="\r\n")
        server, port = self.serve("windows", "--config", samples / "server.toml")
        self.start(*command("windows", "walk-bots"), "--connect", f"127.0.0.1:{port}", "--count", 2,
                   "--password", "gate", "--seat", samples / "bots.seats")
        self.line_with(server, '"player_returned","room":"caves/main","player":2')
        for replay in (samples / "client.replay", ROOT / "tests/record/golden/walk.replay"):
            self.assertEqual(*(self.run_to_end(system, "walk-replay", "verify", replay) for system in SYSTEMS))


class Demo(Programs):
    def test_each_system_finds_the_other_across_a_cable(self) -> None:
        neighbour = self.start("unshare", "--net", "sh", "-c", "echo ready; exec sleep 600")
        self.line_with(neighbour, "ready")
        here: list[str] = []
        there = ["nsenter", "--target", str(neighbour.pid), "--net"]
        self.finish(self.start("ip", "link", "add", "cable", "type", "veth", "peer", "cable", "netns", neighbour.pid))
        for place, address in ((here, "10.1.0.1/24"), (there, "10.1.0.2/24")):
            self.finish(self.start(*place, "sh", "-c", f"ip address add {address} dev cable && ip link set cable up"))

        self.serve("windows", "--name", "视窗")
        self.line_with(self.start(*there, *command("linux", "netcore-server"), "--name", "penguin"), "listening on")
        for system, place, expected in (("windows", here, "10.1.0.2:7777 penguin"),
                                        ("linux", there, "10.1.0.1:7777 视窗")):
            eventually(lambda: expected in self.finish(self.start(*place, *command(system, "walk-demo"), "--list")),
                       f"{expected} from {system}")

    def test_the_unpacked_demo_takes_keys(self) -> None:
        zipfile.ZipFile(WINDOWS_BUILD / "netcore-windows.zip").extractall(self.folder)
        trace = self.folder / "trace"
        picture = WINDOWS_BUILD / "demo.png"
        picture.unlink(missing_ok=True)
        demo = self.start("wine", "walk-demo.exe", "--trace", trace, "--screenshot", picture,
                          cwd=self.folder / "netcore-windows")

        def last() -> Any:
            return eventually(lambda: [line for line in trace_in(trace) if line["panes"]], "a walker")[-1]

        start = last()["panes"].popitem()[1]["me"]
        self.finish(self.start("xdotool", "mousemove", 640, 360, "click", 1, "key", "2"))
        eventually(lambda: last()["mode"] == "state", "state sync")
        self.finish(self.start("xdotool", "keydown", "d", "sleep", 0.5, "keyup", "d", "keydown", "s", "sleep", 0.5,
                               "keyup", "s", "key", "3"))
        eventually(lambda: len(last()["panes"]) == 2, "both panes")
        self.assertNotEqual(last()["panes"]["state"]["me"], start)
        demo.send_signal(signal.SIGINT)
        self.finish(demo)
        self.assertTrue(picture.read_bytes().startswith(b"\x89PNG"))


if __name__ == "__main__":
    unittest.main()
