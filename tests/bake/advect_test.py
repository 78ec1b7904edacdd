"""Plumes, against winds whose paths are known."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import map_coordinates

from bake.fields import FieldTest

Y, X = np.indices((40, 40)) + 0.5


class AdvectTest(FieldTest):
    def advect(self, source, wind, wind_settings=None, **settings):
        return self.bake({"type": "advect", "bake": "source", "by": "wind", **settings},
                         bakes={"source": self.file_bake("source", source),
                                "wind": self.file_bake("wind", wind, **(wind_settings or {}))})

    def test_one_cell_leaves_a_trail_that_fades_linearly(self):
        source = ((X == 5.5) & (Y == 7.5)) * 4
        plume = self.advect(source, np.broadcast_to([7.3, 0], (40, 40, 2)), duration=3)
        assert_allclose(plume, (Y == 7.5) * (X > 5) * 4 * np.maximum(0, 1 - (X - 5.5) / 21.9), atol=1e-3)

    def test_without_a_trail_the_source_moves(self):
        source = np.random.default_rng(6).uniform(-1, 1, (6, 9, 12, 3))
        moved = self.advect(source, np.broadcast_to([1.5, -0.5, 1], (1, 1, 1, 3)), duration=2, trail=False,
                            wind_settings={"bounds": {"min": [-9] * 3, "max": [20] * 3}})
        expected = np.zeros_like(source)
        expected[2:, :-1, 3:] = source[:-2, 1:, :-3]
        assert_allclose(moved, expected, atol=1e-5)

    def test_paths_curve_with_the_wind(self):
        whirl, inside = np.dstack([20 - Y, X - 20]), np.hypot(X - 20, Y - 20) < 19
        turned = self.advect(X, whirl, duration=np.pi / 2, trail=False)
        assert_allclose(turned[inside], Y[inside], atol=1e-3)

    def test_the_trail_is_the_largest_faded_value_on_the_path(self):
        def blob(x, y):
            return np.maximum(0, 1 - abs(x - 30.5) / 4) * np.maximum(0, 1 - abs(y - 20.5) / 3)

        t = np.linspace(0, 4, 2001)[:, None, None]
        path = (X - 20 + 1j * (Y - 20)) * np.exp(-1j * t)
        expected = (blob(path.real + 20, path.imag + 20) * (1 - t / 4)).max(axis=0)
        assert_allclose(self.advect(blob(X, Y), np.dstack([20 - Y, X - 20]), duration=4), expected, atol=4e-3)

    def test_a_slanting_trail_misses_no_bright_cell(self):
        source = np.random.default_rng(9).random((11, 13, 18)) ** 40
        velocity = np.array([3, -2, 1])
        wide = {"bounds": {"min": [-9] * 3, "max": [30] * 3}}
        plume = self.advect(source, np.broadcast_to(velocity, (9, 9, 9, 3)), wide, duration=2)
        cells, last = np.indices(source.shape).reshape(3, -1), np.array(source.shape)[:, None] - 1

        def largest(times):
            points = [(t, cells - velocity[::-1, None] * t) for t in times]
            return np.max([map_coordinates(source, p, order=1, mode="nearest") * (1 - t / 2)
                           * ((p >= -0.5001) & (p <= last + 0.5001)).all(axis=0) for t, p in points], axis=0)

        crossings = np.union1d(np.arange(7) / 3, np.arange(5) / 2)
        self.assertGreater((plume.ravel() - largest(crossings)).min(), -1e-5)
        self.assertLess((plume.ravel() - largest(np.linspace(0, 2, 241))).max(), 2e-3)

    def test_a_path_ends_at_the_edge_of_the_wind(self):
        wind, narrow = np.full((2, 2, 2), [7, 0]), {"bounds": {"min": [10.2, 0], "max": [30, 40]}}
        expected = np.where((X > 10.2) & (X < 30), np.maximum(X - 14, 10.2), X)
        assert_allclose(self.advect(X, wind, narrow, duration=2, trail=False), expected, atol=1e-3)

    def test_nothing_blows_in_from_outside(self):
        moved = self.advect(np.ones((40, 40)), np.full((40, 40, 2), [7, -3]), duration=2, trail=False)
        assert_array_equal(moved, (X > 14) & (Y < 34))

    def test_size_and_bounds_default_to_the_source(self):
        still = np.zeros((2, 2, 2))
        assert_array_equal(self.advect(X, still, duration=0), X)
        assert_allclose(self.advect(X, still, duration=1, size=[4, 1]), [[5, 15, 25, 35]])
        assert_allclose(self.advect(X, still, duration=1, bounds={"min": [10, 0], "max": [20, 40]}),
                        10 + X / 4)

    def test_a_tiling_source_comes_round(self):
        source = np.random.default_rng(7).random((40, 40))
        moved = self.bake({"type": "advect", "bake": "source", "by": "wind", "duration": 2, "trail": False},
                          bakes={"source": self.file_bake("source", source, tile=True),
                                 "wind": self.file_bake("wind", [[[25, -1.5]]] * 2, tile=True)})
        assert_allclose(moved, np.roll(source, (-3, 50), (0, 1)), atol=1e-4)

    def test_a_flat_wind_blows_along_its_plane_at_every_height(self):
        source = np.zeros((6, 6, 6))
        source[1, 1, 1] = 1
        for plane, end in ("xz", [3, 1, 2]), ("xy", [1, 3, 2]):
            moved = self.advect(source, np.full((6, 6, 2), [1, 2]), {"plane": plane}, duration=1, trail=False)
            assert_array_equal(np.argwhere(moved > 1e-5), [end])

    def test_the_bytes_are_the_same_on_every_cpu(self):
        random = np.random.default_rng(8)
        source = np.pad(random.normal(size=(4, 5, 6)), ((7, 8), (3, 9), (10, 11)))
        for trail in True, False:
            self.advect(source, random.normal(1, 3, (19, 17, 27, 3)), duration=3, trail=trail)
            expected = self.read("field.npy")
            for simd in self.instruction_sets():
                self.run_program("bake", "scene.yaml", "-j", 1, "--simd", simd)
                self.assertEqual(self.read("field.npy"), expected, simd)

    def test_a_gale_ends(self):
        plume = self.advect(np.ones((3, 3)), np.full((2, 2, 2), 1e30), {"tile": True}, duration=1e9)
        assert_array_equal(plume, 1)

    def test_a_wind_needs_vectors(self):
        said = self.refused({"type": "advect", "bake": "source", "by": "source", "duration": 1},
                            bakes={"source": self.file_bake("source", X)})
        self.assertIn("'by' needs a vector for each cell", said)
