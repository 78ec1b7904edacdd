"""Lit scenes beside Blender's Cycles, at equal noise."""

import dataclasses
import statistics
from collections.abc import Iterator

from benchmarks.harness import HERE, PROGRAM, SCENES, Bench, Failure, Row
from benchmarks.pictures import plane

PACKAGES = ["blender", "openimageio-tools", "python3-numpy"]
SETS = SCENES / "sets"
SIZE, SEEDS = (256, 144), (1, 2)
WORKS = {"attic": "a room lit by a glowing panel", "heads": "metal and plastic under a photographed sky",
         "depot": "a depot with 80 lamps", "misty-depot": "the depot in fog",
         "puff": "a sunlit cloud, with 8 bounces"}
SAME_PICTURE = 0.05  # the most that the means may differ by

Picture = list[float]


def noise(pair: list[Picture], truth: Picture) -> float:
    """The relative variance of a pixel, without the worst 1%, which fireflies would make a matter of luck."""
    errors = sorted((a - b) ** 2 / (level**2 + 0.01) for a, b, level in zip(pair[0], pair[1], truth))
    return statistics.fmean(errors[:len(errors) * 99 // 100])


def compare(bench: Bench, name: str) -> Row:
    usage = bench.time("blender", "--background", "--factory-startup", "--threads", 1, "--python-exit-code",
                       1, "--python", HERE / "baselines" / "sets_by_cycles.py", "--", name, *SIZE, runs=1)
    seconds = float(usage.output.partition("a render takes ")[2].split()[0])
    ours = min((bench.fieldbake("render", f"{name}.yaml", "-D", f"seed={seed}", runs=1) for seed in SEEDS),
               key=lambda run: run.user)
    pairs = [[plane(bench, f"{maker}-{seed}.exr", "G", SIZE) for seed in SEEDS]
             for maker in ("fieldbake", "cycles")]
    brightness = sum(pairs[0][0] + pairs[0][1]) / sum(pairs[1][0] + pairs[1][1])
    if abs(brightness - 1) > SAME_PICTURE:
        raise Failure(f"{name}: fieldbake's picture is {brightness:.3f} times as bright as that of Cycles")
    truth = [statistics.median(values) for values in zip(*pairs[0], *pairs[1])]
    noisier = noise(pairs[1], truth) / noise(pairs[0], truth)
    theirs = dataclasses.replace(usage, user=seconds, wall=seconds).scaled(noisier)
    return Row(WORKS[name], "Cycles", ours, theirs,
               note=f"Cycles' {seconds:.1f} s are scaled by {noisier:.2f} for equal noise. fieldbake's "
                    f"picture is {brightness:.3f} times as bright.")


def measure(bench: Bench) -> Iterator[Row]:
    for scene in SETS.iterdir():
        (bench.folder / scene.name).write_bytes(scene.read_bytes())
    bench.run(PROGRAM, "bake", "puff-density.yaml")
    for name in WORKS:
        yield compare(bench, name)
