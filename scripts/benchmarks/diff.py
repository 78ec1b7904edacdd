"""Comparing two 1080p half-float EXR files, beside OpenImageIO's idiff."""

from collections.abc import Iterator

from benchmarks.harness import PROGRAM, Bench, Row

PACKAGES = ["openimageio-tools"]
GRADIENT = "fill:topleft=.1,.2,.6,1:topright=.9,.8,.5,1:bottomleft=.3,.1,.1,1:bottomright=.2,.7,.3,1"


def measure(bench: Bench) -> Iterator[Row]:
    for compression in "zip", "none":
        # One picture with two draws of grain, as from two renders: every pixel differs, within the limit.
        for seed, name in enumerate(["golden.exr", "actual.exr"], start=1):
            bench.run("oiiotool", "--pattern", GRADIENT, "1920x1080", 4,
                      f"--noise:type=uniform:min=0:max=0.01:nchannels=3:seed={seed}",
                      "-d", "half", "--compression", compression, "-o", name)
        yield Row(f"diff of 1080p RGBA half EXR, compression {compression}", "idiff",
                  bench.time(PROGRAM, "diff", "golden.exr", "actual.exr", "--abs", 0.02),
                  bench.time("idiff", "-fail", 0.02, "-warn", 0.02, "golden.exr", "actual.exr"))
