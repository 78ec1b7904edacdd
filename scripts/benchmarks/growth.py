"""Ten times the keyframes, variants and objects; and frames that share a sky, a mesh or a picture."""

import json
import math
import random
from collections.abc import Callable, Iterator

from benchmarks.harness import Bench, Row, Usage
from benchmarks.mesh import write_ring

PACKAGES = ["openimageio-tools"]

Scene = dict[str, object]
MOVING_CAMERA = {"position": {"keys": {0: [0, 2, 5], 9: [4, 2, 5]}}}
RING: Scene = {"ring": {"shape": "mesh", "path": "ring.obj"}}
WIND: Scene = {"type": "curl", "size": [48] * 3, "bounds": {"min": [-2] * 3, "max": [2] * 3}, "evolve": 1,
               "obstacles": ["ring"]}


def shot(frames: int, side: int = 16, **more: object) -> Scene:
    return {"vars": {"n": 1}, "frames": {"range": f"1-{frames}"}, "camera": {"position": [0, 2, 5]},
            "render": {"size": [side, side], "samples": 4, "seed": "$n"}, "environment": {"color": 1},
            "objects": {"ball": {"shape": "sphere"}}, "outputs": [{"path": "out/$n.####.exr"}], **more}


def captured(frames: int) -> Scene:
    """Ten objects with a keyframe on every frame."""
    return shot(frames, 4, objects={f"o{i}": {"shape": "sphere", "radius": 0.1, "position": {"keys": {
        frame / 24: [math.sin(frame / 9 + i), i / 10, 0] for frame in range(frames)}}} for i in range(10)})


def ticking(frames: int) -> Scene:
    """An emitter with a keyframe on every frame."""
    path = {frame / 24: [32 + 20 * math.sin(frame / 9), 32] for frame in range(frames)}
    heat: Scene = {"type": "scalar", "size": [64, 64], "mode": "ticks", "ticks": "time",
                   "emitters": {"torch": {"position": {"keys": path}, "value": 1}}}
    return baking(frames, heat, {})


def baking(frames: int, bake: Scene, objects: Scene) -> Scene:
    return shot(frames, objects=objects, bakes={"grid": bake},
                outputs=[{"path": "out/####.npy", "bake": "grid"}])


def spheres(count: int) -> Scene:
    chance = random.Random(1)
    return {f"s{i}": {"shape": "sphere", "radius": 0.5, "position": [chance.uniform(0, 64) for _ in range(3)]}
            for i in range(count)}


def distance_to(objects: Scene) -> Scene:
    return baking(1, {"type": "distance", "size": [64] * 3, "objects": list(objects)}, objects)


# Each gives its scene and the number of variants, at a multiple of the usual size. The kernel tells user
# from system time by sampling, which is far off in a run of under a tenth of a second.
WORKS: dict[str, Callable[[int], tuple[Scene, int]]] = {
    "frames and keyframes of ten objects, from 200": lambda n: (captured(200 * n), 1),
    "frames and keyframes with `seed: $frame`, from 200": lambda n: (
        captured(200 * n) | {"render": {"size": [4, 4], "samples": 4, "seed": "$frame"}}, 1),
    "frames and keyframes of an emitter, from 1,000": lambda n: (ticking(1000 * n), 1),
    "frames under an 8K sky, from 1": lambda n: (
        shot(n, camera=MOVING_CAMERA, environment={"type": "image", "path": "sky.exr"}), 1),
    "frames of a still picture, from 1": lambda n: (
        shot(n, render={"size": [128, 128], "samples": 256}), 1),
    "variants, from 200": lambda n: (shot(1), 200 * n),
    "variants of 200,000 triangles, from 2": lambda n: (shot(1, objects=RING), 2 * n),
    "frames of curl round 200,000 triangles, from 1": lambda n: (baking(n, WIND, RING), 1),
    "spheres of a distance field, from 100": lambda n: (distance_to(spheres(100 * n)), 1),
    "spheres in a picture, from 2,000": lambda n: (
        shot(1, 128, objects=spheres(2000 * n), camera={"position": [32, 32, 150], "look_at": [32] * 3}), 1),
}


def render(bench: Bench, scene: Scene, variants: int) -> Usage:
    (bench.folder / "scene.yaml").write_text(json.dumps(scene, indent=0))
    return bench.fieldbake("render", "scene.yaml", "--each", f"n=1-{variants}")


def measure(bench: Bench) -> Iterator[Row]:
    write_ring(bench.folder)
    bench.run("oiiotool", "--pattern", "fill:top=0.2,0.4,1:bottom=1,0.9,0.8", "8192x4096", 3, "-d", "half",
              "-o", "sky.exr")
    for work, make in WORKS.items():
        small, large = render(bench, *make(1)), render(bench, *make(10))
        yield Row(f"ten times the {work}", "ten runs of the smaller", large, small.scaled(10),
                  note=f"{large.user / small.user:.1f} times the time, and "
                       f"{large.memory / small.memory:.1f} times the memory.")
