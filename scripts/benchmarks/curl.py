"""A curl-noise volume, beside twelve evaluations a voxel of stb_perlin."""

from collections.abc import Iterator

from benchmarks.harness import SCENES, Bench, Row

PACKAGES = ["libstb-dev"]
SIDE, PEER_SIDE = 256, 64


def measure(bench: Bench) -> Iterator[Row]:
    share = (SIDE // PEER_SIDE) ** 3
    yield Row(f"curl noise, {SIDE}^3, 4 octaves", "central differences on stb_perlin",
              bench.fieldbake("bake", SCENES / "curl.yaml"),
              bench.time(bench.compile("curl_by_differences.cpp"), PEER_SIDE).scaled(share),
              note=f"the peer computes {PEER_SIDE}^3 voxels and keeps none; its times are scaled up.")
