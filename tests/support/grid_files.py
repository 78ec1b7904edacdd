"""Passes arrays and files through a `type: file` bake."""

import numpy as np

from support.program import ProgramTest

BOUNDS = "bounds: {min: [-1, 0, 2], max: [4, 2, 5]}"


def scattered(*shape):
    return np.random.default_rng(5).normal(size=shape).astype(np.float32)


class GridFileTest(ProgramTest):
    def convert(self, source, *outputs, code=0):
        """Reads a file with the settings `source`, and writes it with each of the settings `outputs`."""
        listed = ", ".join(f"{{bake: grid, path: {output}}}" for output in outputs)
        self.write("scene.yaml", f"bakes: {{grid: {{type: file, path: {source}}}}}\noutputs: [{listed}]\n")
        return self.run_program("bake", "scene.yaml", code=code)

    def export(self, array, *outputs, settings=BOUNDS):
        np.save(self.folder / "in.npy", array)
        return self.convert(f"in.npy, {settings}", *outputs)

    def load(self, source):
        self.convert(source, "loaded.npy")
        return np.load(self.folder / "loaded.npy")

    def refusal(self, source):
        return self.convert(source, "loaded.npy", code=2).stderr

    def info(self, *arguments):
        return self.run_json("info", *arguments)["files"][0]

    def assert_same(self, actual, expected):
        self.assertEqual(actual.shape, expected.shape)
        np.testing.assert_array_equal(actual, expected)
