"""Real programs and a real Chromium, for page_test.py."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "build-web/site"
SCREENSHOTS = ROOT / "build-web/screenshots"
PATIENCE = 90
# An address of the namespace that is not loopback, so that the page is not trusted as this machine's.
HOST = "192.0.2.1"

Line = dict[str, Any]


def eventually(find: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise AssertionError(f"never saw {what}")
        time.sleep(0.1)
    return found


def lines_in(text: str) -> list[Line]:
    return [json.loads(line) for line in text.rpartition("\n")[0].splitlines()]


class Page:
    """A Chromium with one tab of the game."""

    def __init__(self) -> None:
        options: Any = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or "chromium"
        for flag in ("headless", "no-first-run", "disable-background-networking", "disable-component-update",
                     "disable-sync", "disable-quic", "no-proxy-server", "mute-audio", "ignore-certificate-errors",
                     "use-angle=swiftshader", "enable-unsafe-swiftshader", f"host-resolver-rules=MAP *.test {HOST}"):
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        # ChromeDriver would otherwise keep a hidden tab running as if it were shown.
        options.add_experimental_option(
            "excludeSwitches", ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"])
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver: Any = webdriver.Chrome(service=Service(shutil.which("chromedriver") or ""), options=options)

    def command(self, name: str, **arguments: object) -> Any:
        return self.driver.execute_cdp_cmd(name, arguments)

    def value(self, expression: str) -> Any:
        return self.driver.execute_script(f"return {expression}")

    def resize(self, width: int, height: int, density: int = 1, phone: bool = False) -> None:
        self.command("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=density,
                     mobile=phone)
        self.command("Emulation.setTouchEmulationEnabled", enabled=phone)

    def open(self, link: str) -> None:
        self.driver.get("about:blank")
        self.driver.get(link + ("&" if "#" in link else "#") + "trace")
        eventually(lambda: self.value("document.getElementById('status').hidden"), "the page start")

    def trace(self, name: str = "confirmed") -> list[Line]:
        return lines_in(self.value(f"window.walk?.FS.readFile('/{name}.jsonl', {{encoding: 'utf8'}}) ?? ''"))

    def wait_for(self, test: Callable[[Line], object], what: str, name: str = "confirmed") -> Line:
        """The newest line of a trace, once it passes."""
        script = f"window.walk?.FS.readFile('/{name}.jsonl', {{encoding: 'utf8'}}).split('\\n').at(-2)"

        def newest() -> Line | None:
            line: Line | None = json.loads(self.value(script) or "null")
            return line if line and test(line) else None

        found: Line = eventually(newest, what)
        return found

    def wait_for_picture(self, screen: str = "game", feeds: set[str] | None = None) -> Line:
        return self.wait_for(lambda line: line["screen"] == screen and feeds in (None, set(line["panes"])),
                             f"the screen {screen} with {feeds}", "pictures")

    def play(self, ticks: int) -> Line:
        start = self.wait_for(bool, "a world")["tick"]
        return self.wait_for(lambda line: line["tick"] >= start + ticks, f"{ticks} more ticks")

    def key(self, kind: str, code: str, number: int) -> None:
        self.command("Input.dispatchKeyEvent", type=kind, code=code, key=code, windowsVirtualKeyCode=number)

    def press(self, code: str, number: int) -> None:
        self.key("keyDown", code, number)
        self.key("keyUp", code, number)

    def centre_of(self, element: str) -> tuple[float, float]:
        box = self.value(f"document.getElementById('{element}').getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def touch(self, kind: str, *points: tuple[float, float]) -> None:
        self.command("Input.dispatchTouchEvent", type=kind, touchPoints=[{"x": x, "y": y} for x, y in points])

    def tap(self, point: tuple[float, float]) -> None:
        self.touch("touchStart", point)
        self.touch("touchEnd")

    def screenshot(self, name: str) -> None:
        SCREENSHOTS.mkdir(exist_ok=True)
        self.driver.save_screenshot(str(SCREENSHOTS / f"{name}.png"))

    def errors(self) -> list[str]:
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Programs(unittest.TestCase):
    """Each test has a folder and a page, and its programs end with it."""

    @classmethod
    def setUpClass(cls) -> None:
        interfaces = json.loads(subprocess.check_output(["ip", "-json", "link"]))
        if any("UP" in interface["flags"] for interface in interfaces if interface["ifname"] != "lo"):
            raise RuntimeError("these tests need a network namespace of their own: run scripts/web")
        subprocess.check_call(["ip", "address", "replace", f"{HOST}/32", "dev", "lo"])

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = Page()
        self.addCleanup(self.page.driver.quit)
        self.page.resize(960, 540)

    def start(self, *words: object) -> Path:
        """Returns the file that takes its output."""
        with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as log:
            process = subprocess.Popen([str(word) for word in words], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return Path(log.name)

    def serve(self, *flags: object, bind: str = HOST) -> str:
        """Returns the link that the server prints."""
        self.log = self.start(ROOT / "build/bin/netcore-server", "--bind", bind, "--port", 7777, "--web-port", 8080,
                              "--no-discovery", *flags)
        return str(eventually(lambda: re.search("page at (.*)\n", self.log.read_text()), "the link")[1])

    def add_bots(self, *flags: object) -> None:
        self.start(ROOT / "build/bin/walk-bots", "--connect", f"{HOST}:7777", "--trace", self.folder / "bots", *flags)

    def assert_agrees_with_bots(self, lines: list[Line], least_ticks: int) -> None:
        """Every tick that both have, and all walkers of the frame feed."""
        def bots_up_to_date() -> dict[int, Line] | None:
            worlds = {line["tick"]: line["walkers"] for line in lines_in((self.folder / "bots").read_text())}
            return worlds if max(worlds, default=0) >= lines[-1]["tick"] else None

        native = eventually(bots_up_to_date, "the bots reach the page's tick")
        shared = [line for line in lines if line["tick"] in native]
        for line in shared:
            seen = {player: place for player, place in native[line["tick"]].items()
                    if line["feed"] == "frame" or player in line["walkers"]}
            self.assertEqual(line["walkers"], seen, f"tick {line['tick']} of the {line['feed']} feed")
        counts = {feed: sum(line["feed"] == feed and bool(line["walkers"]) for line in shared)
                  for feed in ("frame", "state")}
        print(f"ticks that agree: {counts}")
        self.assertGreaterEqual(min(counts.values()), least_ticks, counts)
        self.assertEqual(lines[-1]["desyncs"], 0)
