"""Worley noise, and `warp` on every kind of noise."""

import itertools

import numpy as np
from scipy import ndimage, spatial

from support.bakes import BakeTest, centres, correlation, cube, rms

KINDS = "perlin", "simplex", "value", "worley"


def noise(dimensions, cells, side, middle=0, **settings):
    return {"type": "noise", "noise": "worley", "frequency": 1, **cube(dimensions, cells, side, middle),
            **settings}


def points_of(distances, settings):
    """Near a point the squared distance is a paraboloid, whose vertex three samples on each axis give."""
    squares, places = distances ** 2, centres(settings)
    cell = places[(1,) * distances.ndim][0] - places[(0,) * distances.ndim][0]
    slopes = np.stack([np.roll(squares, -1, a) - np.roll(squares, 1, a) for a in range(distances.ndim)], -1)
    vertices = places - slopes / (4 * cell)
    is_exact = np.abs(np.linalg.norm(vertices - places, axis=-1) - distances) < 1e-5
    curvature = ndimage.laplace(squares, mode="wrap") / (2 * distances.ndim * cell ** 2)
    found = vertices[is_exact & (np.abs(curvature - 1) < 1e-3) & (distances < 0.5)]
    twins = spatial.cKDTree(found).query_ball_point(found, 1e-3)
    return found[[i for i, same in enumerate(twins) if i == min(same)]]


class WorleyTest(BakeTest):
    def test_is_the_distance_to_the_nearest_of_one_point_in_each_cell(self):
        for dimensions, cells, side in (2, 160, 5), (3, 48, 3):
            with self.subTest(dimensions):
                settings = noise(dimensions, cells, side, side / 2, tile=True)
                distances = (self.bake_each(settings)[0] + 1) / 2
                points = points_of(distances, settings) % side
                self.assertEqual(len(np.unique(points.astype(int), axis=0)), side ** dimensions)
                nearest = spatial.cKDTree(points, boxsize=side).query(centres(settings))[0]
                np.testing.assert_allclose(distances, np.minimum(nearest, 1), atol=1e-4)

    def test_its_points_are_spread_evenly_at_every_moment(self):
        # With one point a cell, a ball that is too small to hold two holds one as often as its volume says.
        bakes = {"flat": noise(2, 300, 211, evolve=1), "deep": noise(3, 64, 45, evolve=1)}
        balls = [("flat", 0.15, np.pi * 0.15 ** 2), ("deep", 0.2, 4 / 3 * np.pi * 0.2 ** 3)]
        for name, radius, volume in balls:
            for frame in self.bake_frames(bakes, name, 2, 2):
                self.assertAlmostEqual(np.mean(frame < 2 * radius - 1) / volume, 1, delta=0.05)

    def test_a_curl_refuses_it(self):
        self.assert_refused({"type": "curl", "size": [4, 4], "noise": "worley"}, "'type: noise'")


class WarpTest(BakeTest):
    def test_a_faint_warp_leaves_every_kind_as_it_is(self):
        for kind, dimensions, tile in itertools.product(KINDS, (2, 3), (False, True)):
            with self.subTest(kind=kind, dimensions=dimensions, tile=tile):
                plain = noise(dimensions, 21, 5, -1e6, noise=kind, tile=tile and kind != "simplex", octaves=3,
                              offset=-7.3, amplitude=2, fractal="ridged" if tile else "fbm")
                np.testing.assert_allclose(*self.bake_each({**plain, "warp": 1e-9}, plain), atol=2e-5)

    def test_it_moves_the_pattern_by_up_to_that_many_cells(self):
        for dimensions, cells in (2, 256), (3, 48):
            plain = noise(dimensions, cells, 1.6, frequency=5)
            still, nudged, warped = self.bake_each(plain, {**plain, "warp": 0.1}, {**plain, "warp": 3})
            moved = np.abs(nudged - still) / 2  # the distance changes no faster than the point moves
            self.assertLess(moved.max(), 0.1 * np.sqrt(dimensions))
            self.assertGreater(moved.max(), 0.05)
            self.assertLess(abs(correlation(warped, still)), 0.2)

    def test_tiles_have_no_seam(self):
        for kind, dimensions, warp in itertools.product(("perlin", "worley"), (2, 3), (0, 0.8)):
            with self.subTest(kind=kind, dimensions=dimensions, warp=warp):
                tile = noise(dimensions, 24, 3, noise=kind, tile=True, warp=warp, frequency=1.3, octaves=2)
                here, slid = self.bake_each(tile, {**tile, **cube(dimensions, 24, 3, 1)})
                np.testing.assert_allclose(slid, np.roll(here, -8, range(dimensions)), atol=1e-5)

    def test_loops_close_and_move_smoothly(self):
        for dimensions, warp in itertools.product((2, 3), (0, 0.5)):
            looping = noise(dimensions, 20, 5, loop=1, evolve=2, warp=warp)
            frames = self.bake_frames({"n": looping}, "n", 41, 40)
            np.testing.assert_array_equal(frames[0], frames[-1])
            steps = [rms(step) for step in np.diff(frames, axis=0)]
            self.assertLess(max(steps), 0.5 * rms(frames[0] - frames[20]))
            self.assertGreater(min(steps), 0.2 * max(steps))

    def test_is_the_same_everywhere(self):
        cases = itertools.product(KINDS, (2, 3), (0, 0.7))
        self.assert_same_everywhere({f"n{i}": noise(dimensions, 70 if dimensions == 2 else 19, 5, noise=kind,
                                                    warp=warp, octaves=2)
                                     for i, (kind, dimensions, warp) in enumerate(cases)})
