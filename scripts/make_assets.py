#!/usr/bin/env python3
"""Draws assets/art/sprites.png and synthesises assets/sounds/*.wav. It needs only Python's own library.

A shape is a signed distance function over a cell that runs from 0 to 1 each way. The sheet's layout is repeated in
demo_game/app/platform/sprites.hpp.
"""

import math
import random
import struct
import wave
import zlib
from collections.abc import Callable
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets"
CELL = 72
COLUMNS = 8
SAMPLE_RATE = 22050

Shape = Callable[[float, float], float]
Layer = tuple[Shape, int, float]  # shape, 0xRRGGBB, opacity
Sprite = list[Layer]

INK = 0x141A26
WHITE = 0xFFFFFF


def ellipse(cx: float, cy: float, rx: float, ry: float) -> Shape:
    return lambda x, y: (math.hypot((x - cx) / rx, (y - cy) / ry) - 1) * min(rx, ry)


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Shape:
    def distance(x: float, y: float) -> float:
        dx = max(left - x, x - right) + radius
        dy = max(top - y, y - bottom) + radius
        return math.hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius

    return distance


def polygon(*corners: tuple[float, float]) -> Shape:
    """Convex, with its corners in clockwise order."""
    edges = list(zip(corners, corners[1:] + corners[:1]))
    return lambda x, y: max(
        ((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / math.hypot(bx - ax, by - ay) for (ax, ay), (bx, by) in edges
    )


def grown(shape: Shape, by: float) -> Shape:
    return lambda x, y: shape(x, y) - by


def within(shape: Shape, mask: Shape) -> Shape:
    return lambda x, y: max(shape(x, y), mask(x, y))


def floor(variant: int) -> Sprite:
    """Even variants are the light squares of the lawn. Two of the four pairs have grass, one has flowers."""
    layers: Sprite = [(box(-1, -1, 2, 2), (0x3A6B5E, 0x376659)[variant % 2], 1)]
    if variant // 2 in (1, 2):
        x, y = ((0.3, 0.42), (0.66, 0.76))[variant // 2 - 1]
        for lean in (-0.12, 0, 0.12):
            tip = (x + lean * 1.4, y - 0.24 + abs(lean) / 2)
            layers.append((polygon(tip, (x + lean / 2 + 0.04, y), (x + lean / 2 - 0.04, y)), 0x4F8872, 1))
    if variant // 2 == 3:
        for x, y in ((0.3, 0.62), (0.62, 0.3), (0.72, 0.7)):
            layers.append((ellipse(x, y, 0.055, 0.055), 0x8FBFA2, 0.8))
    return layers


def wall(neighbours: int) -> Sprite:
    """The bits say where the wall goes on: north, east, south, west."""
    north, east, south, west = (neighbours >> bit & 1 for bit in range(4))
    left, top, right, bottom = -west, -north, 1 + east, 1 + south
    whole = box(left, top, right, bottom, 0.2)
    roof = box(left + 0.04, top + 0.04, right - 0.04, bottom - 0.34, 0.17)
    layers: Sprite = [(whole, 0x1F3138, 1), (grown(whole, -0.04), 0x566478, 1)]
    layers += [(within(box(x - 0.02, 0.6, x + 0.02, 1), grown(whole, -0.04)), 0x435064, 1) for x in (0.25, 0.75)]
    return layers + [(roof, 0xAEBBCB, 1), (grown(roof, -0.06), 0x93A2B6, 1)]


def heading(facing: int) -> tuple[float, float]:
    """Facings run clockwise from east."""
    return math.cos(facing * math.pi / 4), math.sin(facing * math.pi / 4)


def body(facing: int, step: int) -> Sprite:
    """In greys, for the game to tint. The face is a sprite of its own, so that the eyes stay white."""
    dx, dy = heading(facing)
    stride = (0, 1, 0, -1)[step]
    trunk = box(0.22, 0.14, 0.78, 0.76, 0.27)
    layers: Sprite = []
    for side in (-1, 1):
        x = 0.5 + side * (0.14 - 0.06 * abs(dx)) + side * stride * dx * 0.13
        foot = ellipse(x, 0.8 + side * stride * dy * 0.06, 0.095, 0.07)
        layers += [(grown(foot, 0.04), INK, 1), (foot, 0xA0A0B0, 1)]
    return layers + [
        (grown(trunk, 0.045), INK, 1),
        (trunk, 0xBEBECB, 1),
        (within(ellipse(0.47, 0.36, 0.36, 0.3), trunk), WHITE, 1),
    ]


def face(facing: int) -> Sprite:
    dx, dy = heading(facing)
    layers: Sprite = []
    for side in (-1, 1):
        x, y = 0.5 + dx * 0.11 + side * (0.105 - 0.025 * abs(dx)), 0.39 + dy * 0.1
        layers += [
            (ellipse(x, y, 0.1, 0.115), INK, 0.55),
            (ellipse(x, y, 0.085, 0.1), WHITE, 1),
            (ellipse(x + dx * 0.03, y + dy * 0.035, 0.05, 0.062), INK, 1),
        ]
    return layers


def gem() -> Sprite:
    left, right, tip = (0.16, 0.42), (0.84, 0.42), (0.5, 0.86)
    whole = polygon((0.32, 0.2), (0.68, 0.2), right, tip, left)
    return [
        (grown(whole, 0.05), 0x4A2C12, 1),
        (whole, 0xF2A22B, 1),
        (polygon((0.32, 0.2), (0.68, 0.2), right, left), 0xFFDD66, 1),
        (polygon((0.37, 0.42), (0.63, 0.42), tip), 0xFFC843, 1),
        (polygon((0.5, 0.2), (0.63, 0.42), (0.37, 0.42)), 0xFFF8D6, 1),
    ]


def effects() -> list[Sprite]:
    """A gem, a sparkle, a puff of a dash's trail, a shadow, the shade south of a wall and a ghost."""
    sparkle: Sprite = [
        (polygon((0.5, 0.15), (0.58, 0.5), (0.5, 0.85), (0.42, 0.5)), WHITE, 1),
        (polygon((0.15, 0.5), (0.5, 0.42), (0.85, 0.5), (0.5, 0.58)), WHITE, 1),
    ]
    puff: Sprite = [(ellipse(0.5, 0.5, radius, radius), WHITE, 0.25) for radius in (0.46, 0.4, 0.34, 0.28)]
    shade: Sprite = [(box(-1, -1, 2, depth), INK, 0.1) for depth in (0.12, 0.22, 0.32)]
    outline = box(0.19, 0.11, 0.81, 0.82, 0.29)
    ghost: Sprite = [(outline, WHITE, 0.15), (lambda x, y: abs(outline(x, y)) - 0.022, WHITE, 1)]
    return [gem(), sparkle, puff, [(ellipse(0.5, 0.84, 0.3, 0.11), INK, 0.35)], shade, ghost]


def pixel(sprite: Sprite, x: float, y: float) -> bytes:
    colour, alpha = [0.0, 0.0, 0.0], 0.0
    for shape, paint, opacity in sprite:
        cover = opacity * min(max(0.5 - shape(x, y) * CELL, 0), 1)
        if cover > 0:
            colour = [old + (new - old) * cover for old, new in zip(colour, paint.to_bytes(3, "big"))]
            alpha += (1 - alpha) * cover
    return bytes([round(part / alpha) for part in colour] + [round(alpha * 255)]) if alpha else bytes(4)


def write_sheet(path: Path, sprites: list[Sprite]) -> None:
    sprites = sprites + [[]] * (-len(sprites) % COLUMNS)
    width, height = COLUMNS * CELL, len(sprites) // COLUMNS * CELL
    lines = bytearray()
    for y in range(height):
        lines.append(0)
        for x in range(width):
            lines += pixel(sprites[y // CELL * COLUMNS + x // CELL], (x % CELL + 0.5) / CELL, (y % CELL + 0.5) / CELL)

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b""))


def chime(*notes: float, gap: float, ring: float) -> list[float]:
    """Bell-like notes, in hertz, that start `gap` seconds apart and each last `ring`."""
    samples = [0.0] * round((gap * len(notes) + ring) * SAMPLE_RATE)
    for place, note in enumerate(notes):
        for i in range(int(ring * SAMPLE_RATE)):
            time = i / SAMPLE_RATE
            tone = math.sin(math.tau * note * time) + 0.25 * math.sin(math.tau * 2 * note * time)
            samples[int(place * gap * SAMPLE_RATE) + i] += 0.2 * tone * min(time * 300, 1) * (1 - time / ring) ** 3
    return samples


def whoosh(seconds: float) -> list[float]:
    noise, count, level = random.Random(1), int(seconds * SAMPLE_RATE), 0.0
    samples = []
    for i in range(count):
        level += (noise.uniform(-1, 1) - level) * (0.35 - 0.3 * i / count)
        samples.append(0.4 * level * math.sin(math.pi * math.sqrt(i / count)))
    return samples


def write_sound(name: str, samples: list[float]) -> None:
    with wave.open(str(ASSETS / "sounds" / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * 32767)) for sample in samples))


def main() -> None:
    sprites = [floor(variant) for variant in range(8)]
    sprites += [wall(neighbours) for neighbours in range(16)]
    sprites += [body(facing, step) for step in range(4) for facing in range(8)]
    sprites += [face(facing) for facing in range(8)]
    write_sheet(ASSETS / "art" / "sprites.png", sprites + effects())

    write_sound("gem", chime(988, 1480, gap=0.06, ring=0.2))
    write_sound("chat", chime(660, gap=0, ring=0.12))
    write_sound("round", chime(523, 659, 784, 1047, gap=0.09, ring=0.3))
    write_sound("bump", chime(196, 131, gap=0.02, ring=0.16))
    write_sound("dash", whoosh(0.18))


if __name__ == "__main__":
    main()
