"""Steady fields in rooms with one-cell walls, beside hypre's BoomerAMG-CG."""

import array
import itertools
import json
import pathlib
import random
from collections.abc import Iterator

from benchmarks.harness import Bench, Failure, Row

PACKAGES = ["libhypre-dev", "pkgconf"]
GRIDS = [(2, 1024), (2, 2048), (3, 128)]
ROOM = {2: 64, 3: 32}
DOOR, EMITTERS, STRONGEST = 4, 64, 10

Cell = list[int]


def walls(dimensions: int, side: int, chance: random.Random) -> Iterator[tuple[Cell, Cell]]:
    """Boxes that part each room from the one before it on each axis, but for one door."""
    room = ROOM[dimensions]
    for corner in itertools.product(range(0, side, room), repeat=dimensions):
        for axis in (axis for axis in range(dimensions) if corner[axis] > 0):
            low, high = list(corner), [at + room for at in corner]
            high[axis] = low[axis] + 1
            for along in (along for along in range(dimensions) if along != axis):
                door = low[along] + chance.randrange(2, room - DOOR - 1)
                yield low[:], high[:along] + [door] + high[along + 1:]
                yield low[:along] + [door + DOOR] + low[along + 1:], high[:]
                low[along], high[along] = door, door + DOOR


def write_problem(folder: pathlib.Path, dimensions: int, side: int) -> None:
    """The same rooms as rooms.yaml for fieldbake and as rooms.txt for the peer."""
    chance = random.Random(1)
    boxes = list(walls(dimensions, side, chance))
    # Walls lie on even coordinates only.
    emitters = {tuple(chance.randrange(1, side, 2) for _ in range(dimensions)): chance.randint(1, STRONGEST)
                for _ in range(EMITTERS)}
    bake = {"type": "scalar", "size": [side] * dimensions,
            "walls": [{"box": {"min": low, "max": high}} for low, high in boxes],
            "emitters": {f"e{number}": {"position": [at + 0.5 for at in cell], "value": value}
                         for number, (cell, value) in enumerate(emitters.items())}}
    scene = {"bakes": {"heat": bake}, "outputs": [{"path": "rooms.npy", "bake": "heat"}]}
    (folder / "rooms.yaml").write_text(json.dumps(scene, indent=0))

    lines: list[list[object]] = [[dimensions, side]]
    lines += [["wall", *[*low, 0][:3], *[*high, 1][:3]] for low, high in boxes]
    lines += [["emitter", *[*cell, 0][:3], value] for cell, value in emitters.items()]
    (folder / "rooms.txt").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))


def largest_difference(folder: pathlib.Path) -> float:
    theirs = (folder / "rooms.raw").read_bytes()
    ours = (folder / "rooms.npy").read_bytes()[-len(theirs):]
    return max(abs(a - b) for a, b in zip(array.array("f", ours), array.array("f", theirs)))


def measure(bench: Bench) -> Iterator[Row]:
    mpi = bench.run("pkgconf", "--cflags", "--libs", "mpi-c").split()
    peer = bench.compile("rooms_by_hypre.cpp", "-DOMPI_SKIP_MPICXX", "-I/usr/include/hypre", "-lHYPRE", *mpi)
    for dimensions, side in GRIDS:
        write_problem(bench.folder, dimensions, side)
        ours = bench.fieldbake("bake", "rooms.yaml")
        # A lone process needs neither Open MPI's daemon nor its network transports.
        tries = {levels: bench.time("env", "OMP_NUM_THREADS=1", "OMPI_MCA_ess_singleton_isolated=1",
                                    "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self",
                                    peer, "rooms.txt", "rooms.raw", levels) for levels in (0, 1)}
        levels = min(tries, key=lambda levels: tries[levels].user)
        difference = largest_difference(bench.folder) / STRONGEST
        if not difference < 1e-5:
            raise Failure(f"the two fields differ by {difference:.1e} of the largest emitter")
        yield Row(f"rooms, {side}^{dimensions}", "hypre BoomerAMG-CG", ours, tries[levels],
                  note=f"both reach a residual of 1e-8, and agree to {difference:.0e} of the largest "
                       f"emitter. hypre takes {tries[levels].output.strip()} iterations "
                       f"{'with' if levels else 'without'} aggressive coarsening, the quicker way here.")
