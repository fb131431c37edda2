"""Measures how long a page and a native bot stall on the same lossy link. `scripts/web --measure` runs it."""

import fcntl
import os
import random
import select
import struct
import subprocess
import threading
import time
import unittest
from collections import deque
from itertools import pairwise

from harness import ROOT, Line, Programs, lines_in

NEAR, FAR = "198.51.100.1", "198.51.100.2"
ROUND_TRIP = 0.1
SECONDS = 60
STALL_MS = 150


class Mirror(threading.Thread):
    """What is sent to FAR comes back from there to NEAR, late or never. Swapping the two keeps the checksums."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.loss = 0.0
        self.device = os.open("/dev/net/tun", os.O_RDWR)
        set_interface, bare_ip_packets = 0x400454CA, 0x1001
        fcntl.ioctl(self.device, set_interface, struct.pack("16sH", b"mirror", bare_ip_packets))
        subprocess.check_call(["ip", "address", "add", NEAR, "peer", FAR, "dev", "mirror"])
        subprocess.check_call(["ip", "link", "set", "mirror", "up"])

    def run(self) -> None:
        held: deque[tuple[float, bytes]] = deque()
        while True:
            if select.select([self.device], [], [], max(held[0][0] - time.monotonic(), 0) if held else None)[0]:
                packet = os.read(self.device, 2048)
                if packet[0] >> 4 == 4 and random.random() >= self.loss:
                    swapped = packet[:12] + packet[16:20] + packet[12:16] + packet[20:]
                    held.append((time.monotonic() + ROUND_TRIP / 2, swapped))
            while held and held[0][0] <= time.monotonic():
                os.write(self.device, held.popleft()[1])


def stalls(lines: list[Line], start: float) -> str:
    times = [line["ms"] for line in lines if start <= line["ms"] / 1000 <= start + SECONDS]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    return f"{sum(gap > STALL_MS for gap in gaps)} stalls over {STALL_MS} ms, the longest gap {max(gaps)} ms"


class TcpCost(Programs):
    def runTest(self) -> None:
        mirror = Mirror()
        mirror.start()
        self.serve(bind=NEAR)
        self.start(ROOT / "build/bin/walk-bots", "--connect", f"{FAR}:7777", "--trace", self.folder / "bots")
        self.page.resize(240, 160)  # Drawing must not be what stalls.
        self.page.open(f"http://{FAR}:8080/#mode=frame")
        self.page.play(100)
        for mirror.loss in (0.0, 0.02):
            start = time.time()
            time.sleep(SECONDS)
            print(f"{mirror.loss:.0%} loss, UDP: {stalls(lines_in((self.folder / 'bots').read_text()), start)}")
            print(f"{mirror.loss:.0%} loss, TCP: {stalls(self.page.trace(), start)}")


if __name__ == "__main__":
    unittest.main()
