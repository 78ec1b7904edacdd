"""`type: curl` in the open: its potential, derivatives, scaling and limits."""

import itertools

import numpy as np

from support.bakes import BakeTest, centres, cube, curl, divergence, interior, rms, speed
from support.program import measures_memory

KINDS = "perlin", "simplex", "value"
DERIVATIVES = "analytic", "central", "grid"


def wind(dimensions=3, cells=32, side=1, middle=0, **settings):
    return {"type": "curl", "frequency": 1, **cube(dimensions, cells, side, middle), **settings}


class CurlTest(BakeTest):
    def test_potentials_are_the_noise_at_three_offsets(self):
        for kind, tile in ("perlin", True), ("simplex", False), ("value", False):
            shape = {"noise": kind, "tile": tile, "octaves": 3, "seed": 5, "side": 3, "cells": 12}
            shifted = {f"p{i}": wind(type="noise", offset=0.5 + shift, **shape)
                       for i, shift in enumerate([0, 31.34, 47.72])}
            bakes = {"w": wind(offset=0.5, **shape), **shifted}
            potential, *parts = self.bake(bakes, "w.potential", *shifted)
            self.assert_close(potential, np.stack(parts, axis=-1), 1e-6)
        flat = {"w": wind(2), "p": wind(2, type="noise")}
        np.testing.assert_array_equal(*self.bake(flat, "w.potential", "p"))

    def test_is_the_curl_of_its_potential(self):
        for kind, dimensions, derivative in itertools.product(KINDS, (2, 3), DERIVATIVES):
            with self.subTest(kind=kind, dimensions=dimensions, derivative=derivative):
                settings = wind(dimensions, 24, 0.25, 0.3, noise=kind, derivative=derivative, octaves=2,
                                amplitude=3, frequency=[1, 1.5, 0.7][:dimensions], modulate="mask",
                                flow=[1, -2, 0.5][:dimensions])
                mask = {**settings, "type": "noise", "seed": 9}
                for key in "derivative", "modulate", "flow":
                    del mask[key]
                velocity, potential = self.bake({"w": settings, "mask": mask}, "w", "w.potential")
                self.assert_close(interior(velocity), interior(curl(potential, 0.25 / 24)),
                                  1e-5 if derivative == "grid" else 0.015)

    def test_central_agrees_with_analytic_anywhere(self):
        for kind, dimensions, middle in itertools.product(KINDS, (2, 3), (0, 40000, -1e9)):
            shape = {"noise": kind, "octaves": 3, "frequency": 0.02, "middle": middle, "side": 200,
                     "cells": 12}
            analytic, *central = self.bake_each(
                wind(dimensions, **shape), wind(dimensions, derivative="central", **shape),
                wind(dimensions, derivative="central", epsilon=1e-30, **shape))
            for velocity in central:
                self.assert_close(velocity, analytic, 2e-5)

    def test_folded_noise_has_the_right_slopes(self):
        for kind, fractal in itertools.product(KINDS, ("ridged", "billow")):
            shape = {"noise": kind, "fractal": fractal, "octaves": 2, "cells": 12, "side": 3.1}
            analytic, central = self.bake_each(wind(**shape),
                                               wind(derivative="central", epsilon=1e-8, **shape))
            self.assert_close(central, analytic, 1e-4)

    def test_central_differences_over_one_cell_are_those_of_the_grid(self):
        shape = {"octaves": 3, "cells": 16, "side": 4}
        central, grid, analytic = self.bake_each(wind(derivative="central", epsilon=0.25, **shape),
                                                 wind(derivative="grid", **shape), wind(**shape))
        self.assert_close(central, grid, 1e-5)
        self.assertGreater(rms(central - analytic), 0.2 * rms(analytic))

    def test_grid_differences_have_no_divergence_across_blocks_and_seams(self):
        for size, tile in itertools.product(([70, 133, 19], [150, 140]), (False, True)):
            bakes = {"w": {"type": "curl", "size": size, "derivative": "grid", "tile": tile, "octaves": 3,
                           "flow": [0.1] * len(size), "modulate": "mask", "fractal": "ridged"},
                     "mask": {"type": "noise", "size": [9] * len(size), "bounds": {"min": [0] * len(size),
                                                                                   "max": size}}}
            [velocity] = self.bake(bakes, "w")
            self.assertLess(divergence(velocity, wraps=tile), 1e-5)

    def test_modulate_leaves_the_flow_and_the_borders_alone(self):
        for derivative in DERIVATIVES:
            half = wind(type="noise", cells=3, remap={0: 0.5})
            bakes = {"plain": wind(derivative=derivative), "half": half,
                     "halved": wind(derivative=derivative, modulate="half", flow=[1, 2, 3])}
            plain, halved = self.bake(bakes, "plain", "halved")
            self.assert_close(halved - [1, 2, 3], plain / 2, 1e-5)

    def test_flow_is_constant_and_in_the_potential(self):
        settings = wind(2, middle=40000, amplitude=0, flow=[2, -1])
        velocity, potential = self.bake({"w": settings}, "w", "w.potential")
        self.assertTrue((velocity == [2, -1]).all())
        self.assert_close(potential, (centres(settings) - 40000) @ [1, 2], 1e-6)

    def test_rms_speed_scales_the_noise_and_its_potential(self):
        for dimensions, derivative in itertools.product((2, 3), DERIVATIVES):
            flow = [5, 0, 1][:dimensions]
            shape = {"derivative": derivative, "rms_speed": 2.5, "cells": 24, "modulate": "mask"}
            bakes = {"w": wind(dimensions, flow=flow, **shape), "mask": wind(dimensions, 24, type="noise")}
            velocity, potential = self.bake(bakes, "w", "w.potential")
            self.assertAlmostEqual(rms(speed(velocity - flow)), 2.5, places=4)
            self.assert_close(interior(velocity), interior(curl(potential, 1 / 24)), 0.03)

    def test_rms_speed_is_one_factor_for_all_time(self):
        shape = {"evolve": 1, "modulate": "mask", "frequency": {"keys": {0: 1, 1: 2}}}
        mask = wind(2, type="noise", seed=3, amplitude={"keys": {0: 1, 1: 4}})
        plain, scaled = (self.bake_frames({"w": wind(2, **shape, **extra), "mask": mask}, "w", 4, fps=4)
                         for extra in ({}, {"rms_speed": 2}))
        self.assert_close(scaled, plain * 2 / rms(speed(plain[0])), 1e-5)

    def test_normalize_keeps_directions_and_zeros(self):
        plain, unit, still = self.bake_each(wind(flow=[1, 0, 0]), wind(flow=[1, 0, 0], normalize=True),
                                            wind(amplitude=0, normalize=True, rms_speed=1))
        self.assert_close(unit, plain / speed(plain)[..., None], 1e-6)
        self.assertFalse(still.any())

    def test_a_grid_one_cell_thick_is_a_slice_of_the_same_wind(self):
        for derivative in DERIVATIVES:
            whole, *slices = self.bake_each(*(
                {"type": "curl", "size": size, "frequency": 0.2, "derivative": derivative}
                for size in ([6, 6, 6], [1, 6, 6], [6, 6, 1])))
            np.testing.assert_array_equal(slices[0], whole[:1])
            np.testing.assert_array_equal(slices[1], whole[:, :, :1])

    def test_same_bits_on_every_cpu(self):
        bakes = {f"{kind}{derivative}{len(size)}": {
            "type": "curl", "size": size, "noise": kind, "derivative": derivative, "octaves": 2, "evolve": 1,
            "fractal": "ridged" if kind == "value" else "fbm", "rms_speed": 1, "offset": 0.5,
            "obstacles": ["ball"], "obstacle_range": 3, "flow": [1] * len(size)}
            for kind, derivative, size in itertools.product(KINDS, DERIVATIVES, ([67, 5, 18], [21, 131]))}

        def bits(*options):
            grids = self.bake(bakes, options=options, frames={"range": "8-8"},
                              objects={"ball": {"shape": "sphere", "radius": 4}})
            return b"".join(grid.tobytes() for grid in grids)

        expected = bits("--threads", 2)
        for name in self.instruction_sets():
            self.assertTrue(bits("--simd", name, "--threads", 1) == expected, name)

    @measures_memory
    def test_takes_little_more_memory_than_the_volume(self):
        for derivative in "analytic", "grid":
            settings = {"type": "curl", "size": [256] * 3, "derivative": derivative, "rms_speed": 1}
            scene = self.write_scene({"w": settings}, [{"path": "w.npy", "bake": "w"}])
            self.assertLess(self.peak_memory("bake", scene) * 1024, 1.3 * 12 * 256**3)

    def test_refuses_what_it_cannot_make(self):
        self.assert_refused(wind(epsilon=0), "epsilon")
        self.assert_refused(wind(flow=[1, 0]), "'flow' needs 3 numbers")
        self.assert_refused(wind(remap={0: 1}), "one channel")
        self.assert_refused(wind(obstacles=["rock"]), "rock")
