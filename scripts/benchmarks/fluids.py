"""A plume of smoke, beside Blender's Mantaflow and on two threads; and the wake behind a doorway."""

import dataclasses
import re
from collections.abc import Iterator

from benchmarks.harness import HERE, PROGRAM, SCENES, Bench, Failure, Row, Usage

PACKAGES = ["blender"]
PLUME, DOORWAY = SCENES / "plume.yaml", SCENES / "doorway.yaml"


def numbers_in(text: str, pattern: str) -> list[float]:
    found = re.search(pattern, text)
    if not found:
        raise Failure(f"nothing like '{pattern}' was printed:\n{text[-2000:]}")
    return [float(number) for number in found.groups()]


def mantaflow_step(bench: Bench) -> Usage:
    usage = bench.time("blender", "--background", "--factory-startup", "--threads", 1, "--python",
                       HERE / "baselines" / "mantaflow_plume.py", runs=1)
    [seconds] = numbers_in(usage.output, r"steps of (\S+) s")
    return dataclasses.replace(usage, user=seconds, wall=seconds)


def measure(bench: Bench) -> Iterator[Row]:
    log = bench.run("sh", "-c", '"$0" bake "$1" --verbose 2>&1', PROGRAM, PLUME)
    [steps] = numbers_in(log, r"(\d+) steps")
    plume = bench.fieldbake("bake", PLUME)
    yield Row("a step of smoke, 64 x 128 x 64", "Mantaflow", plume.scaled(1 / steps),
              mantaflow_step(bench),
              note=f"fieldbake's whole run is divided by its {steps:.0f} steps. Of the peer, only the CPU "
                   f"time of the solver's steps counts, without emission and its cache.")
    yield Row("2 s of smoke, 64 x 128 x 64, 2 threads", "fieldbake, 1 thread",
              bench.fieldbake("bake", PLUME, threads=2), plume, clock="wall")
    yield Row("the wake behind a doorway, 80 x 24 x 80", "the same without a wake",
              bench.fieldbake("bake", DOORWAY),
              bench.fieldbake("bake", DOORWAY, "--set", "bakes.wind.wake=false"))
