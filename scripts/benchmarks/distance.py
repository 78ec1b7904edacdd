"""The signed distance to 200,000 triangles, beside OpenVDB."""

from collections.abc import Iterator

from benchmarks.harness import SCENES, Bench, Row
from benchmarks.mesh import write_ring

PACKAGES = ["python3-numpy", "python3-openvdb"]


def measure(bench: Bench) -> Iterator[Row]:
    write_ring(bench.folder)
    ours = bench.fieldbake("bake", SCENES / "ring-distance.yaml",
                           "--set", f"objects.ring={{shape: mesh, path: '{bench.folder / 'ring.obj'}'}}")
    theirs, error = bench.python_peer("ring_by_openvdb", tolerance=2)
    yield Row("distance to 200,000 triangles, 128^3", "OpenVDB's createLevelSetFromPolygons", ours, theirs,
              note=f"the peer fills a band of 40 cells, within which they agree to {error:.2f} cells. Its "
                   f"time leaves out reading the mesh.")
