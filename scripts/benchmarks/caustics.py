"""The lens bench with caustics and without, in clear air and in thin fog."""

from collections.abc import Iterator

from benchmarks.harness import ROOT, Bench, Row

PACKAGES: list[str] = []
AIRS: dict[str, list[str]] = {"": [], " in thin fog": ["--set", "fog={density: 0.01, distance: 40}"]}


def measure(bench: Bench) -> Iterator[Row]:
    for air, settings in AIRS.items():
        plain, bent = (bench.fieldbake("render", ROOT / "scenes" / "lens-bench.yaml", *settings,
                                       "--set", f"render.caustics={caustics}", runs=1)
                       for caustics in ("false", "true"))
        yield Row(f"the lens bench{air}, with caustics", "the same without them", bent, plain,
                  note=f"it takes {bent.user / plain.user:.2f} times as long.")
