"""A spinning black hole with a thin disk, beside Gyoto."""

import math
import statistics
import struct
from collections.abc import Iterator

from benchmarks.harness import PROGRAM, SCENES, Bench, Failure, Row
from benchmarks.pictures import plane, sized

PACKAGES = ["gyoto-bin", "openimageio-tools"]
SIDE, PEER_SIDE, CHECKED_SIDE = 1024, 256, 128
SPIN = 0.9
FITS_BLOCK = 2880  # bytes, of an extension's header
IMPACT_NUMBERS = 16  # that Gyoto gives for a pixel, of which the second is the radius


def gyoto(side: int, *options: str) -> list[str]:
    return ["gyoto", "--silent", f"--resolution={side}", *options,
            str(SCENES / "thin-disk.xml"), "!disk.fits"]


def our_radii(bench: Bench) -> list[float | None]:
    """The Boyer-Lindquist radius at which each pixel's ray meets the disk."""
    size = CHECKED_SIDE, CHECKED_SIDE
    bench.run(PROGRAM, "render", SCENES / "thin-disk.yaml", *sized(size),
              "--set", "outputs.0.passes=[position]")
    isotropic = map(math.hypot, *(plane(bench, "thin-disk.exr", channel, size) for channel in ("P.X", "P.Z")))
    return [q + 1 + (1 - SPIN**2) / (4 * q) if q else None for q in isotropic]


def their_radii(bench: Bench) -> list[float | None]:
    bench.run(*gyoto(CHECKED_SIDE, "--impact-coords"))
    fits = (bench.folder / "disk.fits").read_bytes()
    radii = struct.unpack_from(f">{CHECKED_SIDE**2 * IMPACT_NUMBERS}d", fits,
                               fits.index(b"XTENSION") + FITS_BLOCK)[1::IMPACT_NUMBERS]
    # Rows run from the bottom, and a miss holds the largest double.
    return [r if r < 1e9 else None for row in reversed(range(CHECKED_SIDE))
            for r in radii[row * CHECKED_SIDE:(row + 1) * CHECKED_SIDE]]


def measure(bench: Bench) -> Iterator[Row]:
    seen = [pair for pair in zip(our_radii(bench), their_radii(bench)) if any(pair)]
    gaps = [abs(a - b) for a, b in seen if a and b]
    if len(gaps) <= 0.99 * len(seen) or statistics.median(gaps) > 2e-3:
        raise Failure(f"the two pictures differ; they share {len(gaps)} of {len(seen)} pixels of the disk")
    ours = bench.fieldbake("render", SCENES / "thin-disk.yaml")
    theirs = bench.time(*gyoto(PEER_SIDE)).scaled((SIDE / PEER_SIDE) ** 2)
    yield Row(f"a black hole of spin {SPIN} with a thin disk, {SIDE} x {SIDE} rays", "Gyoto", ours, theirs,
              note=f"{SIDE**2 / ours.user:,.0f} rays a second against {SIDE**2 / theirs.user:,.0f}. Both "
                   f"find the redshift too. Gyoto works in double precision; it traces "
                   f"{PEER_SIDE} x {PEER_SIDE} rays, and its times are scaled up. At {CHECKED_SIDE} x "
                   f"{CHECKED_SIDE} the two share {len(gaps)} of {len(seen)} pixels of the disk, where "
                   f"their radii differ by {statistics.median(gaps):.0e} M in the median.")
