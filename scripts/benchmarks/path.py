"""Path distance round walls, beside scikit-fmm."""

from collections.abc import Iterator

from benchmarks.harness import SCENES, Bench, Row

PACKAGES = ["python3-numpy", "python3-scikit-fmm"]


def measure(bench: Bench) -> Iterator[Row]:
    ours = bench.fieldbake("bake", SCENES / "path.yaml")
    theirs, error = bench.python_peer("path_by_skfmm", tolerance=3)
    yield Row("path distance round walls, 2048^2", "scikit-fmm", ours, theirs,
              note=f"both are of second order, and they agree to {error:.1f} cells. Of the peer, only the "
                   f"solve is timed.")
