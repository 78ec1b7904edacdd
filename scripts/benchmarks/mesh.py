"""Direct light on 200,000 triangles, beside POV-Ray."""

import itertools
import math
import pathlib
from collections.abc import Iterator, Sequence

from benchmarks.harness import SCENES, Bench, Failure, Row
from benchmarks.pictures import plane, povray

PACKAGES = ["openimageio-tools", "povray"]
AROUND, ACROSS = 500, 200
SIZE = 1920, 1080


def listed(vectors: Sequence[Sequence[object]]) -> str:
    return ",\n".join([str(len(vectors)), *(f"<{x},{y},{z}>" for x, y, z in vectors)])


def write_ring(folder: pathlib.Path) -> None:
    """A knobbly torus, as ring.obj for fieldbake and as ring.inc for the peer."""
    points, triangles = [], []
    for i, j in itertools.product(range(AROUND), range(ACROSS)):
        u, v = math.tau * i / AROUND, math.tau * j / ACROSS
        tube = 0.4 + 0.03 * math.sin(24 * u) * math.sin(10 * v)
        reach = 1 + tube * math.cos(v)
        points.append([f"{x:.6f}" for x in (reach * math.cos(u), tube * math.sin(v), reach * math.sin(u))])
        a, b, c, d = ((i + di) % AROUND * ACROSS + (j + dj) % ACROSS
                      for di, dj in [(0, 0), (0, 1), (1, 1), (1, 0)])
        triangles += [(a, b, c), (a, c, d)]
    (folder / "ring.obj").write_text("".join([*(f"v {x} {y} {z}\n" for x, y, z in points),
                                              *(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in triangles)]))
    (folder / "ring.inc").write_text(
        f"mesh2 {{ vertex_vectors {{ {listed(points)} }} face_indices {{ {listed(triangles)} }} }}\n")


def measure(bench: Bench) -> Iterator[Row]:
    write_ring(bench.folder)
    ours = bench.fieldbake("render", SCENES / "ring.yaml",
                           "--set", f"objects.ring={{shape: mesh, path: '{bench.folder / 'ring.obj'}'}}")
    theirs = bench.time(*povray("ring.pov", SIZE))
    pictures = (plane(bench, name, "G", SIZE) for name in ("ring.exr", "povray.exr"))
    alike = sum(abs(a - b) < 0.002 for a, b in zip(*pictures)) / math.prod(SIZE)
    if alike < 0.99:
        raise Failure(f"only {alike:.1%} of the two pictures' pixels agree")
    yield Row(f"{2 * AROUND * ACROSS:,} triangles under two suns, 1920 x 1080 rays", "POV-Ray",
              ours, theirs,
              note=f"each parses the mesh from text and writes a half-float EXR; {alike:.2%} of their pixels "
                   f"agree to 0.002.")
