"""Ten times the pixels, fields, objects, cells and frames; many lamps; and the memory of large pictures."""

import json
import math
import random
from collections.abc import Callable, Iterator

from benchmarks.harness import Bench, Row, Usage

PACKAGES: list[str] = []

Scene = dict[str, object]


def scattered(count: int, seed: int, settings: Scene) -> Scene:
    """Small things, spread evenly through a slab over the ground."""
    chance = random.Random(seed)
    return {f"n{number}": settings | {"position": [chance.uniform(-50, 50), chance.uniform(1, 20),
                                                   chance.uniform(-50, 50)]} for number in range(count)}


def picture(width: int = 640, height: int = 360, fields: int = 10, objects: int = 10) -> Scene:
    return {"camera": {"position": [0, 40, 70]}, "render": {"size": [width, height], "samples": 1},
            "environment": {"color": [0.3, 0.4, 0.6]},
            "lights": {"sun": {"type": "sun", "direction": [1, -2, -1], "intensity": 2}},
            "fields": scattered(fields, 1, {"type": "radial", "outer_radius": 0.3, "amplitude": 0.5}),
            "objects": scattered(objects, 2, {"shape": "sphere", "radius": 0.2})
            | {"ground": {"shape": "plane"}}}


def lamplit(count: int) -> Scene:
    return {**picture(fields=0, objects=100), "render": {"size": [640, 360], "samples": 16},
            "lights": scattered(count, 3, {"type": "point", "intensity": 3000 / count})}


def bake(settings: Scene, size: list[int]) -> Scene:
    return {"bakes": {"grid": settings | {"size": size}}, "outputs": [{"path": "grid.npy", "bake": "grid"}]}


def heat(side: int) -> Scene:
    fire = {"position": [side / 3] * 2, "value": 1}
    return bake({"type": "scalar", "emitters": {"fire": fire}}, [side] * 2)


# Each makes its scene at a multiple of the usual size.
WORKS: dict[str, Callable[[int], Scene]] = {
    "pixels, from 640 x 360": lambda n: picture(round(640 * math.sqrt(n)), round(360 * math.sqrt(n))),
    "fields, from 1,000": lambda n: picture(fields=1000 * n),
    "objects, from 1,000": lambda n: picture(objects=1000 * n),
    "curl cells, from 128^3": lambda n: bake({"type": "curl", "octaves": 4}, [round(128 * n ** (1 / 3))] * 3),
    "scalar cells, from 768^2": lambda n: heat(round(768 * math.sqrt(n))),
    "frames, from 2": lambda n: {**picture(), "frames": {"range": f"1-{2 * n}"},
                                 "camera": {"position": {"keys": {0: [0, 40, 70], 1: [20, 40, 70]}}},
                                 "outputs": [{"path": "frame.####.exr"}]},
}


def render(bench: Bench, scene: Scene, runs: int) -> Usage:
    (bench.folder / "scene.yaml").write_text(json.dumps(scene, indent=0))
    return bench.fieldbake("render", "scene.yaml", runs=runs)


def measure(bench: Bench) -> Iterator[Row]:
    for work, scene in WORKS.items():
        small, large = render(bench, scene(1), bench.runs), render(bench, scene(10), min(bench.runs, 2))
        yield Row(f"ten times the {work}", "ten runs of the smaller", large, small.scaled(10),
                  note=f"{large.user / small.user:.1f} times the time, and "
                       f"{large.memory / small.memory:.1f} times the memory.")
    small, large = (render(bench, lamplit(count), min(bench.runs, 2)) for count in (100, 2000))
    yield Row("2,000 lamps, 16 samples", "100 lamps", large, small,
              note=f"twenty times the lamps take {large.user / small.user:.1f} times as long.")
    small, large = render(bench, picture(1920, 1080), 1), render(bench, picture(7680, 4320), 1)
    yield Row("an 8K picture, to EXR and PNG", "sixteen runs at 1080p", large, small.scaled(16),
              note=f"the peak is {large.memory / 1e6:.0f} MB, and {small.memory / 1e6:.0f} MB at 1080p.")
