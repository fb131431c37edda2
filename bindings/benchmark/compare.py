"""Runs the benchmark of each language in turn, five times, and prints the medians as ratios to the first.

  compare.py NAME=COMMAND...
"""

import shlex
import statistics
import subprocess
import sys


def main(arguments: list[str]) -> None:
    commands = dict(argument.split("=", 1) for argument in arguments)
    times: dict[str, list[list[float]]] = {name: [] for name in commands}
    worlds = set()
    for _ in range(5):
        for name, command in commands.items():
            *microseconds, world = subprocess.check_output(shlex.split(command), text=True).split()
            times[name].append([float(each) for each in microseconds])
            worlds.add(world)
    if len(worlds) != 1:
        sys.exit(f"The runs ended in different worlds: {sorted(worlds)}")
    medians = {name: [statistics.median(column) for column in zip(*runs)] for name, runs in times.items()}
    first = next(iter(medians.values()))
    print("1,000 entities   mean tick, CPU     median tick")
    for name, row in medians.items():
        print(f"{name:14}", *(f"{time:7.2f} us {time / base:5.2f}x" for time, base in zip(row, first)))


if __name__ == "__main__":
    main(sys.argv[1:])
