"""Bakes scenes given as Python data, and the calculus to check the grids with."""

import json

import numpy as np

from support.program import ProgramTest


class BakeTest(ProgramTest):
    def write_scene(self, bakes, outputs=(), **rest):
        return self.write("scene.yaml", json.dumps({"bakes": bakes, "outputs": list(outputs), **rest}))

    def load(self, name, dimensions):
        """In double, indexed by x, y, z if there is one, and then channel if there are several."""
        grid = np.load(self.folder / name).astype(float)
        return grid.swapaxes(0, dimensions - 1)

    def bake(self, bakes, *refs, options=(), **rest):
        """The grids of these refs, or else of every bake."""
        refs = refs or list(bakes)
        outputs = [{"path": f"{ref}.npy", "bake": ref} for ref in refs]
        self.run_program("bake", self.write_scene(bakes, outputs, **rest), *options)
        return [self.load(f"{ref}.npy", len(bakes[ref.split(".")[0]]["size"])) for ref in refs]

    def bake_each(self, *settings, **rest):
        return self.bake({f"bake{i}": one for i, one in enumerate(settings)}, **rest)

    def bake_frames(self, bakes, ref, count, fps, **rest):
        outputs = [{"path": "frame####.npy", "bake": ref}]
        frames = {"range": f"1-{count}", "fps": fps}
        self.run_program("bake", self.write_scene(bakes, outputs, frames=frames, **rest))
        return np.array([self.load(f"frame{frame:04}.npy", len(bakes[ref]["size"]))
                         for frame in range(1, count + 1)])

    def stored(self, name, values, **settings):
        """A file bake of an array that is indexed as `load` gives it; it has channels if `size` says so."""
        dimensions = len(settings.setdefault("size", list(values.shape)))
        np.save(self.folder / f"{name}.input.npy", np.asarray(values, np.float32).swapaxes(0, dimensions - 1))
        return {"type": "file", "path": f"{name}.input.npy", **settings}

    def assert_same_everywhere(self, bakes, *refs, **rest):
        """That threads and instruction sets change no byte."""
        scene = self.write_scene(bakes, [{"path": f"{ref}.npy", "bake": ref} for ref in refs or bakes],
                                 **rest)
        self.run_program("bake", scene, "-o", "first", "-j", 1)
        for simd in self.instruction_sets():
            self.run_program("bake", scene, "-o", simd, "-j", 3, "--simd", simd)
            self.assertTrue(self.files_in(simd) == self.files_in("first"), simd)

    def assert_refused(self, settings, cause):
        self.assertIn(cause, self.run_program("check", self.write_scene({"a": settings}), code=2).stderr)

    def assert_close(self, actual, expected, tolerance):
        """By RMS, relative to that of `expected`."""
        self.assertGreater(rms(expected), 0)
        self.assertLess(rms(actual - expected) / rms(expected), tolerance)


def cube(dimensions, cells, side, middle=0):
    """The size and bounds of a square or cubic grid."""
    middle = np.broadcast_to(middle, dimensions)
    return {"size": [cells] * dimensions,
            "bounds": {"min": (middle - side / 2).tolist(), "max": (middle + side / 2).tolist()}}


def centres(settings):
    """An array of every cell's centre."""
    axes = zip(settings["size"], settings["bounds"]["min"], settings["bounds"]["max"])
    lines = [low + (np.arange(count) + 0.5) * (high - low) / count for count, low, high in axes]
    return np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def speed(vectors):
    return np.linalg.norm(vectors, axis=-1)


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def slope(values, axis, cell):
    """Central differences, which wrap at the borders."""
    return (np.roll(values, -1, axis) - np.roll(values, 1, axis)) / (2 * cell)


def curl(potential, cell):
    if potential.ndim == 2:
        return np.stack([slope(potential, 1, cell), -slope(potential, 0, cell)], axis=-1)
    return np.stack([slope(potential[..., c], b, cell) - slope(potential[..., b], c, cell)
                     for b, c in [(1, 2), (2, 0), (0, 1)]], axis=-1)


def interior(vectors):
    return vectors[(slice(1, -1),) * (vectors.ndim - 1)]


def divergence(vectors, wraps=False):
    """The RMS of the divergence over that of its terms, on square cells."""
    terms = np.stack([slope(vectors[..., axis], axis, 1) for axis in range(vectors.ndim - 1)], axis=-1)
    terms = terms if wraps else interior(terms)
    return rms(terms.sum(axis=-1)) / rms(terms)
