"""Curved rays, beside a bare Dormand-Prince tracer on lanes; and two threads beside one."""

from collections.abc import Iterator

from benchmarks.harness import SCENES, Bench, Row

PACKAGES: list[str] = []
WORKS = {"wells": "12 radial fields, 1920 x 1080 rays", "black-hole": "a black hole, 1024 x 1024 rays"}


def measure(bench: Bench) -> Iterator[Row]:
    tracer = bench.compile("bare_tracer.cpp")
    for name, work in WORKS.items():
        scene = SCENES / f"{name}.yaml"
        alone = bench.fieldbake("render", scene)
        yield Row(work, "bare tracer", alone, bench.time(tracer, name, 1e-5),
                  note="the peer has the fields compiled in, holds each step's error to 1e-5, "
                       "and writes no file.")
        yield Row(f"{work}, 2 threads", "fieldbake, 1 thread", bench.fieldbake("render", scene, threads=2),
                  alone, clock="wall")
