"""Sumo in each language against the others, on loopback. SUMO_PEERS names them: "cpp=COMMAND;dart=COMMAND".

Each peer takes these commands:
  host PLAYERS              prints its invite, then "TICK CHECKSUM" for each tick, until so many players have left
  join INVITE FEED PLAYERS  waits for so many players, then plays three stages on a link with 15% loss: on FEED, after
                            a live switch, and after a rejoin. It prints "STAGE FEED PLAYER TICK CHECKSUM DESYNCS LOSS".
  play REPLAY               prints each tick's checksum and events
"""

import os
import shlex
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

PEERS = {name: shlex.split(command) for name, command in
         (peer.split("=", 1) for peer in os.environ["SUMO_PEERS"].split(";"))}
FEEDS = ["frame", "state"]
SECONDS = 120


def run(language: str, *arguments: str) -> list[list[str]]:
    output = subprocess.check_output([*PEERS[language], *arguments], text=True, timeout=SECONDS)
    return [line.split() for line in output.splitlines()]


class Languages(unittest.TestCase):
    def test_each_hosts_and_the_others_agree_with_it(self) -> None:
        for index, host in enumerate(PEERS):
            with self.subTest(host=host):
                self.check_match(host, index)

    def check_match(self, host: str, turn: int) -> None:
        guests = [language for language in PEERS if language != host]
        count = str(len(guests))
        command = ["timeout", str(SECONDS), *PEERS[host], "host", count]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(8) as pool:
            try:
                assert server.stdout is not None
                invite = server.stdout.readline().strip()
                told = pool.submit(server.stdout.readlines)
                starts = {guest: FEEDS[(turn + place) % 2] for place, guest in enumerate(guests)}
                played = {guest: pool.submit(run, guest, "join", invite, feed, count) for guest, feed in starts.items()}
                seen = {guest: lines.result() for guest, lines in played.items()}
                truth = dict(line.split() for line in told.result())
                self.assertEqual(server.wait(), 0)
            finally:
                server.terminate()

        self.assertEqual(len({lines[0][2] for lines in seen.values()}), len(guests))
        compared = sum(self.check_guest(guest, starts[guest], lines, truth) for guest, lines in seen.items())
        print(f"{host} hosted {', '.join(guests)}: {compared} checksums agree")

    def check_guest(self, guest: str, start: str, lines: list[list[str]], truth: dict[str, str]) -> int:
        other = FEEDS[1 - FEEDS.index(start)]
        self.assertEqual({(line[0], line[1]) for line in lines}, {("0", start), ("1", other), ("2", other)}, guest)
        self.assertEqual(len({line[2] for line in lines}), 1, f"{guest} got another seat")
        self.assertEqual({line[5] for line in lines}, {"0"}, f"{guest} had a desync")
        self.assertGreater(max(float(line[6]) for line in lines), 0, f"{guest} saw no loss")
        # A busy host runs two ticks in one update, and prints only the second.
        shared = [line for line in lines if line[3] in truth]
        self.assertEqual({line[0] for line in shared}, {"0", "1", "2"}, guest)
        for stage, feed, _, tick, checksum, *_ in shared:
            self.assertEqual(checksum, truth[tick], f"{guest}, stage {stage}, {feed} feed, tick {tick}")
        return len(shared)

    def test_all_play_a_whole_round_alike(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            replay = f"{folder}/sumo.replay"
            bumps, coins, falls, champion = run("cpp", "record", replay)[0]
            self.assertNotIn("0", [bumps, coins, falls, champion])
            expected = run("cpp", "play", replay)
            self.assertGreater(len(expected), 2000)
            for language in PEERS.keys() - {"cpp"}:
                for line, wanted in zip(run(language, "play", replay), expected, strict=True):
                    self.assertEqual(line, wanted, language)
        print(f"{len(expected)} ticks of a replay agree, with {bumps} bumps, {coins} coins and {falls} falls")


if __name__ == "__main__":
    unittest.main()
