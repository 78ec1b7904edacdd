"""200 small scenes from a full cache, beside the same batch with an empty one."""

import json
from collections.abc import Iterator

from benchmarks.harness import SCENES, Bench, Failure, Row

PACKAGES: list[str] = []
COUNT = 200


def measure(bench: Bench) -> Iterator[Row]:
    (bench.folder / "scenes").mkdir()
    text = (SCENES / "batch.yaml").read_text()
    for i in range(COUNT):
        (bench.folder / "scenes" / f"{i}.yaml").write_text(text.replace("$amplitude", str(0.3 + i / 1000)))

    command = ["render", "scenes", "--output-dir", "out", "--cache", "cache", "--json"]
    cold = bench.fieldbake(*command, runs=1)
    cached = bench.fieldbake(*command)
    if any(scene["computed"] for scene in json.loads(cached.output)["scenes"]):
        raise Failure("the second run was not fully cached")
    yield Row(f"{COUNT} cached scenes of 96 x 54, 16 samples", "the same, cold", cached, cold,
              clock="wall", note="Both runs encode and write an EXR and a PNG for each scene.")
