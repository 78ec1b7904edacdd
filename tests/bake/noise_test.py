"""`type: noise`: its range, octaves, tiling and evolution."""

import itertools

import numpy as np

from support.bakes import BakeTest, correlation, cube, rms

KINDS = "perlin", "simplex", "value"


def noise(dimensions=2, cells=96, side=12, middle=0, **settings):
    return {"type": "noise", "frequency": 1, **cube(dimensions, cells, side, middle), **settings}


class NoiseTest(BakeTest):
    def test_fills_its_range_and_is_never_clipped(self):
        for kind, dimensions in itertools.product(KINDS, (2, 3)):
            with self.subTest(kind=kind, dimensions=dimensions):
                [values] = self.bake_each(noise(dimensions, 64 if dimensions == 3 else 512, 90, noise=kind))
                self.assertLessEqual(abs(values).max(), 1)
                self.assertLess(np.mean(abs(values) == 1), 1e-4)
                self.assertGreater(min(values.max(), -values.min()), 0.65)
                self.assertLess(abs(values.mean()), 0.02)

    def test_is_as_rough_along_one_axis_as_along_another(self):
        for kind in KINDS:
            [values] = self.bake_each(noise(3, 72, 24, noise=kind))
            roughness = [rms(np.diff(values, axis=axis)) for axis in range(3)]
            self.assertLess(max(roughness) / min(roughness), 1.03, kind)

    def test_perlin_is_zero_on_its_lattice(self):
        for dimensions in 2, 3:
            [values] = self.bake_each(noise(dimensions, 8, 8, offset=0.5, octaves=3))
            self.assertFalse(values.any())

    def test_frequency_and_offset_place_the_pattern(self):
        for kind in KINDS:
            plain, *others = self.bake_each(
                noise(3, 16, 4, middle=[3, -5, 0.25], noise=kind, octaves=2),
                noise(3, 16, 4, offset=[3, -5, 0.25], noise=kind, octaves=2),
                noise(3, 16, 2, frequency=2, offset=[3, -5, 0.25], noise=kind, octaves=2),
                {"type": "noise", "size": [16] * 3, "offset": [1, -7, -1.75], "noise": kind, "octaves": 2})
            for other in others:
                self.assert_close(other, plain, 1e-5)

    def test_default_frequency_of_a_small_2d_grid_ignores_its_depth(self):
        stated = noise(side=0.5, frequency=8)
        default = {key: value for key, value in stated.items() if key != "frequency"}
        np.testing.assert_array_equal(*self.bake_each(default, stated))

    def test_octaves_are_weighted_folded_and_unrelated(self):
        shape = {"lacunarity": 3, "gain": 0.25, "cells": 192, "side": 24}
        one, two, ridged, billow, finer, reseeded = self.bake_each(
            noise(**shape), noise(octaves=2, **shape), noise(octaves=2, fractal="ridged", **shape),
            noise(octaves=2, fractal="billow", amplitude=-3, **shape), noise(frequency=3, **shape),
            noise(frequency=3, seed=1, **shape))
        second = (1.25 * two - one) / 0.25
        expected = ((1 - 2 * abs(one)) + 0.25 * (1 - 2 * abs(second))) / 1.25
        self.assert_close(ridged, expected, 1e-5)
        self.assert_close(billow, 3 * expected, 1e-5)
        self.assertAlmostEqual(rms(np.diff(second)) / rms(np.diff(finer)), 1, delta=0.05)
        for a, b in itertools.combinations([second, finer, reseeded], 2):
            self.assertLess(abs(correlation(a, b)), 0.06)

    def test_never_jumps(self):
        # These cells lie on the diagonals and faces of the lattice, where simplices meet.
        for kind, dimensions in itertools.product(KINDS, (2, 3)):
            here, *nudged = self.bake_each(*(
                noise(dimensions, 24, 4, noise=kind, offset=(1 / 12 + 1e-5 * np.array(step)).tolist())
                for step in [np.zeros(dimensions), *np.eye(dimensions), *-np.eye(dimensions)]))
            self.assertLess(abs(np.array(nudged) - here).max(), 1e-4, kind)

    def test_tiles_with_any_frequency_and_lacunarity(self):
        for kind, dimensions in itertools.product(("perlin", "value"), (2, 3)):
            shape = {"noise": kind, "tile": True, "frequency": 0.83, "octaves": 3, "lacunarity": 1.7,
                     "offset": -7.3, "evolve": 1}
            here, onward = self.bake_each(noise(dimensions, 32, 4, 0.1, **shape),
                                          noise(dimensions, 32, 4, 2.1, **shape))
            self.assert_close(onward, np.roll(here, -16, range(dimensions)), 1e-5)

    def test_keeps_its_detail_far_out(self):
        for kind in KINDS:
            near, *far = self.bake_each(noise(noise=kind), noise(noise=kind, middle=1e11),
                                        noise(noise=kind, offset=1e15), noise(noise=kind, offset=-1e30))
            for values in far:
                self.assertAlmostEqual(rms(np.diff(values, 2)) / rms(np.diff(near, 2)), 1, delta=0.25)

    def test_stays_in_range_at_extreme_settings(self):
        extremes = [{"frequency": 1e30}, {"frequency": 1e-30}, {"octaves": 32, "gain": 1000}, {"gain": 0},
                    {"frequency": 1e19, "offset": -1e30, "octaves": 9}, {"seed": -2**40}]
        for kind, tile in ("perlin", True), ("value", False), ("simplex", False):
            for values in self.bake_each(*(noise(3, 5, noise=kind, tile=tile, **one) for one in extremes)):
                self.assertLessEqual(abs(values).max(), 1)

    def test_a_thin_grid_is_a_slice_of_a_thick_one(self):
        def sized(size):
            return {"type": "noise", "size": size, "frequency": 0.21, "octaves": 2}

        sizes = [70, 131, 18], [1, 131, 18], [70, 1, 1], [1, 1, 1]
        whole, *slices = self.bake_each(*map(sized, sizes))
        for (x, y, z), values in zip(sizes[1:], slices):
            np.testing.assert_array_equal(values, whole[:x, :y, :z])

    def test_remaps_then_modulates(self):
        plain, mask, shaped = self.bake({"plain": noise(), "mask": noise(seed=1),
                                         "shaped": noise(remap={0: 1, 0.5: 3}, modulate="mask")})
        self.assert_close(shaped, np.interp(plain, [0, 0.5], [1, 3]) * mask, 1e-6)

    def test_refuses_what_it_cannot_make(self):
        self.assert_refused(noise(noise="simplex", tile=True), "cannot tile")
        self.assert_refused(noise(offset=[1, 2, 3]), "'offset' needs 2 numbers")
        self.assert_refused(noise(frequency=1e20, amplitude=1e20), "too steep")
        self.assert_refused(noise(loop=0), "loop")


class EvolutionTest(BakeTest):
    def test_passes_unrelated_patterns_smoothly_and_at_even_strength(self):
        for kind, dimensions in itertools.product(KINDS, (2, 3)):
            with self.subTest(kind=kind, dimensions=dimensions):
                settings = noise(dimensions, 24 if dimensions == 3 else 128, 90, noise=kind, evolve=2)
                frames = self.bake_frames({"a": settings}, "a", 21, fps=24)
                strength = [rms(frame) for frame in frames]
                self.assertLess(max(strength) / min(strength), 1.04)
                self.assertLess(np.mean(abs(frames) == 1), 1e-4)
                for first in 0, 3, 6:
                    self.assertLess(abs(correlation(frames[first], frames[first + 12])), 0.05)
                pace = [rms(change) for change in np.diff(frames, axis=0)]
                self.assertLess(max(pace), 0.35 * strength[0])
                self.assertLess(max(pace) / min(pace), 2.5)

    def test_starts_from_the_still_pattern(self):
        np.testing.assert_array_equal(*self.bake_each(noise(), noise(evolve=3)))

    def test_a_loop_repeats_to_the_bit(self):
        for evolve, patterns in (0, 2), (0.4, 2), (4.4, 3), (10, 7):
            frames = self.bake_frames({"a": noise(side=40, evolve=evolve, loop=0.7)}, "a", 49, fps=60)
            np.testing.assert_array_equal(frames[42:], frames[:7])
            self.assertLess(abs(correlation(frames[0], frames[42 // patterns])), 0.08)
            self.assertGreater(correlation(frames[41], frames[42]), 0.85)
