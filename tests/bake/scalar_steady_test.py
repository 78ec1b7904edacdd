"""Steady states, against closed forms and a direct solver."""

import itertools

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from bake.fields import TORCH, FieldTest
from bake.scalar_model import Model, maze, scattered_pins


class ClosedFormTest(FieldTest):
    def test_a_torch_has_the_known_values(self):
        field = self.bake(TORCH)
        assert_allclose([field[5, 8], field[5, 9], field[6, 9], field[5, 10]],
                        [1, 0.5029260599, 0.4088196883, 0.3245283686], rtol=0, atol=5e-8)

    def test_a_field_that_is_constant_in_z_is_the_flat_one(self):
        def room(depth):
            def box(low, high):
                return {"box": {"min": low + [0] * len(depth), "max": high + depth}}
            return {"size": [16, 10] + depth, "border": "wrap", "walls": [box([3, 0], [4, 6])],
                    "emitters": {"hot": {**box([8, 5], [9, 6]), "value": 1},
                                 "cold": {**box([0, 0], [1, 1]), "value": -1}}}
        flat, deep = self.bake(room([])), self.bake(room([5]))
        assert_allclose(deep, np.broadcast_to(flat, deep.shape), atol=1e-6)

    def test_a_flat_front_falls_to_one_over_e_in_its_decay_length(self):
        for size in [200, 3], [200, 3, 2]:
            with self.subTest(size=size):
                high = [count / 4 for count in size]
                low = [0] * len(size)
                field = self.bake({
                    "size": size, "bounds": {"min": low, "max": high}, "border": "wrap", "decay_length": 1.5,
                    "emitters": {"front": {"box": {"min": low, "max": [0.25] + high[1:]}, "value": 1}}})
                assert_allclose(field.reshape(-1, 200)[1, :30], np.exp(-np.arange(30) / 4 / 1.5), atol=1e-6)

    def test_nothing_leaks_through_a_diagonal_wall(self):
        for shape, absorbs in itertools.product([(12, 12), (7, 7, 7)], [False, True]):
            with self.subTest(shape=shape, absorbs=absorbs):
                distance = np.indices(shape).sum(axis=0)
                field = self.bake(self.level(distance == 9, (distance == 0) * 5.0, absorbs))
                self.assertTrue((field[distance < 9] > 0).all())
                assert_array_equal(field[distance >= 9], 0)

    def test_an_insulated_room_fills_and_a_sealed_one_stays_empty(self):
        field = self.bake({**TORCH, "size": [300, 200], "border": "insulate",
                           "walls": [{"box": {"min": [250, 0], "max": [251, 200]}}]})
        assert_allclose(field[:, :250], 1, atol=1e-6)
        assert_array_equal(field[:, 250:], 0)

    def test_the_size_of_the_values_does_not_matter(self):
        unit = self.bake(TORCH)
        for value in 1e-25, -1e25:
            field = self.bake({**TORCH, "emitters": {"torch": {"position": [8.5, 5.5], "value": value}}})
            assert_allclose(field / value, unit, atol=1e-6)

    def test_extreme_decay_lengths(self):
        assert_allclose(self.bake({**TORCH, "decay_length": 1e30}), self.bake(TORCH), atol=1e-7)
        self.assertAlmostEqual(self.bake({**TORCH, "decay_length": 1e-30}).sum(), 1)

    def test_without_emitters_all_is_zero(self):
        assert_array_equal(self.bake({"size": [5, 4], "border": "wrap"}), np.zeros((4, 5)))


class DirectSolveTest(FieldTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(1)

    def check(self, walls, absorbs=False, conductivity=None, emitters=5, **settings):
        pins = scattered_pins(walls, emitters, self.random)
        level, bakes = {**self.level(walls, pins, absorbs), **settings}, {}
        if conductivity is not None:
            level["conductivity"] = "ground"
            bakes["ground"] = self.file_bake("ground", conductivity, size=walls.shape[::-1])
            settings["conductivity"] = conductivity
        assert_allclose(self.bake(level, bakes=bakes), Model(walls, absorbs, **settings).steady(pins),
                        rtol=0, atol=1e-5 * abs(pins).max())

    def test_rubble_of_every_size_with_every_border(self):
        shapes = [(1, 1), (1, 2), (2, 2), (1, 301), (97, 1), (2, 55), (67, 45),
                  (1, 1, 1), (70, 1, 1), (1, 13, 9), (2, 2, 31), (9, 14, 11)]
        for shape, border in itertools.product(shapes, ["absorb", "insulate", "wrap"]):
            with self.subTest(shape=shape, border=border):
                walls = self.random.random(shape) < (0.35 if sorted(shape)[-2] > 2 else 0.02)
                self.check(walls, self.random.random(shape) < 0.03, border=border,
                           decay_length=20 if border == "wrap" and shape[0] % 2 else 1e9)

    def test_mazes(self):
        for shape, border in itertools.product([(151, 200), (15, 17, 13)], ["absorb", "insulate"]):
            with self.subTest(shape=shape, border=border):
                self.check(maze(shape, self.random), border=border, emitters=2)

    def test_strong_contrasts_in_conductivity(self):
        for shape, border in ((90, 111), "insulate"), ((60, 41), "absorb"), ((12, 15, 13), "wrap"):
            patterns = {"salt": np.where(self.random.random(shape) < 0.4, 1000, 1),
                        "chequer": np.where((np.indices(shape) // 5).sum(axis=0) % 2, 1, 0.001),
                        "smooth": 1000 ** self.random.random(shape),
                        "holes": (self.random.random(shape) < 0.55) * 1.0}
            for name, conductivity in patterns.items():
                with self.subTest(shape=shape, pattern=name):
                    self.check(self.random.random(shape) < 0.05, conductivity=conductivity, border=border)

    def test_a_room_behind_a_barely_conducting_wall_still_fills(self):
        conductivity = np.ones((60, 90))
        conductivity[:, 50] = 1e-9
        field = self.bake({**TORCH, "size": [90, 60], "border": "insulate", "conductivity": "ground"},
                          bakes={"ground": self.file_bake("ground", conductivity)})
        assert_allclose(field, 1, atol=1e-5)


class SolverTest(FieldTest):
    def test_iterations_do_not_grow_with_the_grid(self):
        random = np.random.default_rng(2)
        for side in 64, 512:
            maps = {"open": np.zeros((side, side), bool), "maze": maze((side, side), random),
                    "rubble": random.random((side, side)) < 0.35}
            for name, walls in maps.items():
                with self.subTest(side=side, map=name):
                    self.bake(self.level(walls, scattered_pins(walls, 64, random)))
                    self.assertLessEqual(self.iterations(), 20)

    def test_no_convergence_is_exit_3_and_writes_nothing(self):
        for limit in {"max_iterations": 2}, {"tolerance": 1e-30}:
            self.assertIn("did not converge", self.refused({**TORCH, **limit}, code=3))
            self.assertFalse((self.folder / "field.npy").exists())

    def test_the_bytes_are_the_same_on_every_cpu(self):
        random = np.random.default_rng(3)
        for shape, mode in itertools.product([(190, 211), (33, 37, 35)], ["steady", "ticks"]):
            walls = random.random(shape) < (0.2 if len(shape) == 2 else 0.005)
            level = self.level(walls, scattered_pins(walls, 40, random))
            for emitter in level["emitters"].values():
                emitter["value"] = {"a": emitter["value"], "b": 1}
            paths = self.write_scene(
                {**level, "mode": mode, "ticks": 25,
                 "layers": {"a": {"decay_length": 30}, "b": {"conductivity": "ground", "border": "wrap"}}},
                ["a", "b"], {"ground": self.file_bake("ground", 100 ** random.random(shape))})
            results = set()
            for threads, simd in zip(itertools.cycle([1, 3]), self.instruction_sets()):
                self.run_program("bake", "scene.yaml", "-j", threads, "--simd", simd)
                results.add(tuple(map(self.read, paths)))
            self.assertEqual(len(results), 1, (shape, mode))
