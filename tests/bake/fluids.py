"""What the tests of flow and smoke share: grids, walls, and particles as an engine carries them."""

import itertools

import numpy as np

from support.bakes import BakeTest
from support.meshes import cube_faces

OUTPUT = [{"path": "a.npy", "bake": "a"}]


class FluidTest(BakeTest):
    def assert_between(self, value, low, high):
        self.assertTrue(low <= value <= high, f"{value} is not within {low} to {high}")

    def assert_estimate_covers_memory(self, scene):
        used = self.peak_memory("bake", scene) - self.peak_memory("check", scene)
        self.run_program("check", scene, "--max-memory", f"{int(0.8 * used)}K", code=2)
        self.run_program("check", scene, "--max-memory", f"{2 * used}K")


def cells(*size):
    """A grid of unit cells."""
    return {"size": list(size), "bounds": {"min": [0] * len(size), "max": list(size)}}


def box(low, high):
    return {"box": {"min": low, "max": high}}


def box_faces(low, high):
    low, high = np.array(low), np.array(high)
    return low + (cube_faces(1) + 1) / 2 * (high - low)


def sheets(corners):
    """Upright quads between each corner (x, z) and the next, through the plane y = 0."""
    return np.array([[[a[0], -1, a[1]], [b[0], -1, b[1]], [b[0], 1, b[1]], [a[0], 1, a[1]]]
                     for a, b in zip(corners, corners[1:])], float)


def sample(grid, settings, points):
    """Interpolates between the cells' centres, as a texture unit does."""
    low, high, size = (np.array(settings["bounds"]["min"]), np.array(settings["bounds"]["max"]),
                       np.array(settings["size"]))
    at = np.clip((np.array(points) - low) / (high - low) * size - 0.5, 0, size - 1)
    first = np.minimum(at.astype(int), size - 2)
    total = 0
    for corner in itertools.product((0, 1), repeat=len(size)):
        weight = np.where(corner, at - first, 1 - at + first).prod(axis=-1, keepdims=True)
        total = total + weight * grid[tuple(np.moveaxis(first + corner, -1, 0))]
    return total


def carry(grid, settings, points, step, count):
    """The positions of particles after each Euler step: an array of (step, particle, axis)."""
    paths = [np.array(points, float)]
    for _ in range(count):
        paths.append(paths[-1] + step * sample(grid, settings, paths[-1]))
    return np.array(paths)
