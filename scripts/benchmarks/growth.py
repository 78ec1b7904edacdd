"""Ten times the keyframes and variants; and frames that share a sky or the whole picture."""

import json
import math
from collections.abc import Callable, Iterator

from benchmarks.harness import Bench, Row, Usage
from benchmarks.mesh import write_ring

PACKAGES = ["openimageio-tools"]

Scene = dict[str, object]
MOVING_CAMERA = {"position": {"keys": {0: [0, 2, 5], 9: [4, 2, 5]}}}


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
    heat = {"type": "scalar", "size": [64, 64], "mode": "ticks", "ticks": "time",
            "emitters": {"torch": {"position": {"keys": path}, "value": 1}}}
    return shot(frames, bakes={"heat": heat}, outputs=[{"path": "out/####.npy", "bake": "heat"}])


# Each gives its scene and the number of variants, at a multiple of the usual size.
WORKS: dict[str, Callable[[int], tuple[Scene, int]]] = {
    "frames and keyframes of ten objects, from 200": lambda n: (captured(200 * n), 1),
    "frames and keyframes of an emitter, from 200": lambda n: (ticking(200 * n), 1),
    "frames under an 8K sky, from 1": lambda n: (
        shot(n, camera=MOVING_CAMERA, environment={"type": "image", "path": "sky.exr"}), 1),
    "frames of a still picture, from 1": lambda n: (
        shot(n, render={"size": [128, 128], "samples": 256}), 1),
    "variants, from 200": lambda n: (shot(1), 200 * n),
    "variants of 200,000 triangles, from 2": lambda n: (
        shot(1, objects={"ring": {"shape": "mesh", "path": "ring.obj"}}), 2 * n),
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
        yield Row(f"ten times the {work}", "ten runs of the smaller", large, small.scaled(10), "0.83",
                  note=f"{large.user / small.user:.1f} times the time, and "
                       f"{large.memory / small.memory:.1f} times the memory.")
