"""An expression of ten operations over three volumes, beside NumPy."""

import dataclasses
import re
from collections.abc import Iterator

from benchmarks.harness import PROGRAM, SCENES, Bench, Row

PACKAGES = ["python3-numpy"]
SIDE = 256


def stage_seconds(bench: Bench) -> float:
    said = bench.run("sh", "-c", '"$@" 2>&1', "sh", PROGRAM, "bake", SCENES / "combine.yaml", "-v",
                     "--threads", 1)
    return float(re.findall(r"([\d.]+) s: .*bake result", said)[0])


def measure(bench: Bench) -> Iterator[Row]:
    # It is so short that a virtual machine's first touch of new memory can take most of it.
    stage = min(stage_seconds(bench) for _ in range(3 * bench.runs))
    whole = bench.fieldbake("bake", SCENES / "combine.yaml", "--only", "result.npy", runs=1)
    theirs, _ = bench.python_peer("combine_by_numpy", tolerance=1e-6)
    yield Row(f"an expression of ten operations, {SIDE}^3", "NumPy in float32",
              dataclasses.replace(whole, user=stage, wall=stage), theirs, clock="wall",
              note=f"only the expression is timed; both of fieldbake's times are the one that -v prints. Its "
                   f"peak memory is {whole.memory / (16 * SIDE ** 3):.2f} times its three inputs and its "
                   f"result.")
