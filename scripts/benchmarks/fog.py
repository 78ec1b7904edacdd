"""Sun shafts, beside the same scene without fog and beside POV-Ray's scattering media."""

import statistics
from collections.abc import Callable, Iterator

from benchmarks.harness import PROGRAM, SCENES, Bench, Failure, Row
from benchmarks.pictures import plane, povray, sized

PACKAGES = ["openimageio-tools", "povray"]
SCENE = SCENES / "shafts.yaml"
SMALL, SHRINK = (320, 180), 4
DIRECT = ["--set", "render.bounces=0"]
STEPS = [100, 160, 250, 400]  # POV-Ray is timed with the fewest that come near fieldbake's error
NEAR = 1.25  # times that error
EDGE = 0.03  # a change in radiance from one pixel to the next
SAME_PICTURE = 0.01  # the largest mean error at which the two did the same work


def error_gauge(bench: Bench) -> Callable[[str], float]:
    """A small picture's mean error against a converged march, away from edges, which filters blur unalike."""
    bench.run(PROGRAM, "render", SCENE, *DIRECT, *sized(SMALL), "--set", "fog.method=march",
              "--set", "render.samples=256", "--set", "render.seed=1")
    truth, width = plane(bench, "shafts.exr", "G", SMALL), SMALL[0]
    smooth = [at for at in range(width, len(truth) - width)
              if all(abs(truth[at + step] - truth[at]) < EDGE for step in (-width, -1, 1, width))]

    def error(name: str) -> float:
        picture = plane(bench, name, "G", SMALL)
        return statistics.fmean(abs(picture[at] - truth[at]) for at in smooth)

    return error


def measure(bench: Bench) -> Iterator[Row]:
    runs = min(bench.runs, 2)
    foggy = bench.fieldbake("render", SCENE, runs=runs)
    clear = bench.fieldbake("render", SCENE, "--set", "fog.density=0", runs=runs)
    yield Row("sun shafts, 1280 x 720, 16 samples", "the same without fog", foggy, clear,
              note=f"fog takes {foggy.user / clear.user:.2f} times as long.")

    error = error_gauge(bench)
    direct = ["render", str(SCENE), *DIRECT, "--set", "render.samples=1"]
    bench.run(PROGRAM, *direct, *sized(SMALL))
    our_error = error("shafts.exr")
    for steps in STEPS:
        theirs = bench.time(*povray("shafts.pov", SMALL), f"Declare=Steps={steps}", runs=1)
        their_error = error("povray.exr")
        if their_error < NEAR * our_error:
            break
    if their_error > SAME_PICTURE:
        raise Failure(f"the two pictures differ by {their_error:.3f} on average")
    yield Row("sun shafts, 1280 x 720, 1 sample, direct light", "POV-Ray",
              bench.fieldbake(*direct, runs=runs), theirs.scaled(SHRINK**2),
              note=f"neither smooths edges or bounces light. With {steps} media samples a ray POV-Ray's mean "
                   f"error is {their_error:.4f}, and fieldbake's is {our_error:.4f}, both at {SMALL[0]} x "
                   f"{SMALL[1]}. POV-Ray's times are scaled up from that size.")
