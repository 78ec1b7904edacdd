"""The time left that is reported after five seconds, beside the time that the run then takes."""

import json
import re
import subprocess
import time
from collections.abc import Iterator

from benchmarks.harness import PROGRAM, Bench, Failure, Row, Usage

PACKAGES: list[str] = []

HEAT = {"type": "scalar", "size": [512, 512], "mode": "ticks", "ticks": 40_000, "epsilon": 0,
        "emitters": {"torch": {"position": [256, 256], "value": 1}}}
BALL: dict[str, object] = {"camera": {"position": [0, 2, 5]}, "environment": {"color": 1},
                           "objects": {"ball": {"shape": "sphere"}, "floor": {"shape": "plane"}}}
SCENES: dict[str, dict[str, object]] = {
    "one long bake": {"bakes": {"heat": HEAT}},
    "one long picture": {**BALL, "render": {"size": [640, 360], "samples": 512}},
    "many short frames": {**BALL, "frames": {"range": "1-200"},
                          "environment": {"color": {"keys": {0: 1, 9: 2}}},
                          "render": {"size": [320, 180], "samples": 64}},
}
SETTLED = 5  # seconds


def time_left(bench: Bench) -> tuple[float, float]:
    """As first reported once it has settled, and as it turned out."""
    start = time.perf_counter()
    with subprocess.Popen([PROGRAM, "render", "scene.yaml", "--threads", "1"], cwd=bench.folder, text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        reports = [(now, float(found[1]) * {"s": 1, "min": 60, "h": 3600}[found[2]])
                   for line in process.stderr or [] if (now := time.perf_counter()) > start + SETTLED * 0.9
                   if (found := re.search(r"([\d.]+) (s|min|h) left", line))]
    if process.returncode != 0 or not reports:
        raise Failure(f"the run exited with {process.returncode}, after {len(reports)} reports")
    when, reported = reports[0]
    return reported, time.perf_counter() - when


def measure(bench: Bench) -> Iterator[Row]:
    for work, scene in SCENES.items():
        (bench.folder / "scene.yaml").write_text(json.dumps(scene))
        reported, taken = time_left(bench)
        yield Row(f"the time left of {work}", "the time that it then took", Usage(0, reported, 0),
                  Usage(0, taken, 0), clock="wall")
