"""A tiny bake from start to exit, beside a program that does nothing."""

from collections.abc import Iterator

from benchmarks.harness import PROGRAM, SCENES, Bench, Row

PACKAGES: list[str] = []


def measure(bench: Bench) -> Iterator[Row]:
    runs = 10 * bench.runs
    ours = bench.time(PROGRAM, "bake", SCENES / "startup.yaml", runs=runs)
    theirs = bench.time("/bin/true", runs=runs)
    yield Row("a 16 x 10 bake", "/bin/true", ours, theirs, clock="wall",
              note=f"{(ours.wall - theirs.wall) * 1000:.1f} ms more, as the best of {runs}.")
