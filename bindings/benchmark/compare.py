"""Runs the benchmark of each language in turn, five times, and prints the medians as ratios to the first.

  compare.py NAME=COMMAND...
"""

import shlex
import statistics
import subprocess
import sys


def main(arguments: list[str]) -> None:
    commands = dict(argument.split("=", 1) for argument in arguments)
    times: dict[str, list[float]] = {name: [] for name in commands}
    worlds = set()
    for _ in range(5):
        for name, command in commands.items():
            microseconds, world = subprocess.check_output(shlex.split(command), text=True).split()
            times[name].append(float(microseconds))
            worlds.add(world)
    if len(worlds) != 1:
        sys.exit(f"The runs ended in different worlds: {sorted(worlds)}")
    medians = {name: statistics.median(runs) for name, runs in times.items()}
    print("CPU time for one tick of a room of 1,000 entities")
    for name, median in medians.items():
        print(f"{name:6} {median:6.2f} us  {median / next(iter(medians.values())):.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
