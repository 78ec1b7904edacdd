"""Prints the times for a level set of ring.obj, and the largest difference from ring.npy within its band."""

import os

import numpy as np
import pyopenvdb  # type: ignore[import]

from benchmarks.baselines.timing import timed

SIDE, HALF, BAND = 128, 1.6, 40
CELL = 2 * HALF / SIDE

os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # OpenVDB takes a thread for each CPU that it may use
with open("ring.obj") as file:
    lines = [line.split() for line in file]
# The first cell's centre is the origin of OpenVDB's grid.
points = np.array([line[1:] for line in lines if line[0] == "v"], np.float32) + np.float32(HALF - CELL / 2)
triangles = np.array([line[1:] for line in lines if line[0] == "f"], np.uint32) - np.uint32(1)
grid = timed(lambda: pyopenvdb.FloatGrid.createLevelSetFromPolygons(
    points, triangles=triangles, transform=pyopenvdb.createLinearTransform(CELL), halfWidth=BAND), runs=1)
theirs = np.zeros((SIDE,) * 3, np.float32)
grid.copyToArray(theirs)
print(np.abs(theirs - np.minimum(np.load("ring.npy").T, BAND * CELL)).max() / CELL)
