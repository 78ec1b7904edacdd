"""The tick rule, receptors and frames."""

import itertools

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from bake.fields import TORCH, FieldTest
from bake.scalar_model import Model, scattered_pins

TICKS = {**TORCH, "mode": "ticks"}
OPEN = Model(np.zeros((10, 16), bool))


class RuleTest(FieldTest):
    def test_the_first_tick_pins_and_then_spreads(self):
        assert_array_equal(self.bake({**TICKS, "ticks": 0}), 0)
        expected = np.zeros((10, 16))
        expected[4:7, 7:10] = np.array([[1, 3, 1], [3, 16, 3], [1, 3, 1]]) / 16
        assert_array_equal(self.bake({**TICKS, "ticks": 1}), expected)
        self.assertEqual(np.count_nonzero(self.bake({**TICKS, "ticks": 1, "epsilon": 1 / 16})), 5)

    def test_every_tick_is_the_rule(self):
        random = np.random.default_rng(4)
        shapes = [(1, 40), (150, 333), (9, 12, 150)]
        for shape, border in itertools.product(shapes, ["absorb", "insulate", "wrap"]):
            with self.subTest(shape=shape, border=border):
                walls, absorbs = random.random(shape) < 0.1 / len(shape) ** 2, random.random(shape) < 0.3
                pins = scattered_pins(walls, 3, random)
                pins.flat[0] = 4
                ground = random.uniform(0.2, 1, shape).astype(np.float32) ** (border == "wrap")
                model, expected = Model(walls, absorbs, border, ground, 25), np.zeros(shape)
                for _ in range(60):
                    expected = model.tick(expected, pins)
                settings = {**self.level(walls, pins, absorbs), "mode": "ticks", "ticks": 60,
                            "border": border, "decay_length": 25}
                if border == "wrap":
                    settings["conductivity"] = "ground"
                field = self.bake(settings, bakes={"ground": self.file_bake("ground", ground)})
                assert_allclose(field, expected, rtol=1e-6, atol=1e-6)

    def test_ticks_tend_to_the_steady_state(self):
        steady = self.bake(TORCH)
        near, far = (abs(self.bake({**TICKS, "epsilon": 0, "ticks": n}) - steady).max() for n in (115, 105))
        self.assertTrue(near < 1e-3 < far, (near, far))
        assert_allclose(self.bake({**TICKS, "epsilon": 0}), steady, atol=1e-7)

    def test_settling_ends_where_any_number_of_ticks_would(self):
        assert_array_equal(self.bake(TICKS), self.bake({**TICKS, "ticks": 10**9}))

    def test_epsilon_stalls_a_front(self):
        field = self.bake({"size": [181, 181], "mode": "ticks",
                           "emitters": {"torch": {"position": [90.5, 90.5], "value": 1}}})
        radius = np.hypot(*(np.indices(field.shape) - 90))
        self.assertTrue(field[radius < 62].all())
        self.assertFalse(field[radius > 70].any())

    def test_settling_is_bounded(self):
        self.assertIn("did not settle in 50 ticks", self.refused({**TICKS, "max_ticks": 50}, code=3))


class ReceptorTest(FieldTest):
    BUSHES = {"box": {"min": [9, 5], "max": [14, 6]}, "threshold": 0.45}

    def test_fire_spreads_and_burns_out(self):
        field, fired = np.zeros((10, 16)), {}
        for tick in range(1, 31):
            pins = np.zeros((10, 16))
            pins[5, 8] = 1
            for x, when in fired.items():
                pins[5, x] = 1.5 * (tick <= when + 7)
            field = OPEN.tick(field, pins)
            fired.update({x: tick for x in range(9, 14) if x not in fired and field[5, x] >= 0.3})
        self.assertEqual(len(fired), 5)

        bushes = {**self.BUSHES, "threshold": 0.3, "becomes": {"value": 1.5, "lasts": 0.66}}
        actual, report = self.bake({**TICKS, "ticks": 30, "tick_rate": 10, "receptors": {"bush": bushes}},
                                   ["", "receptors"])
        assert_allclose(actual, field, atol=1e-7)
        self.assertEqual({name: one["tick"] for name, one in report.items()},
                         {f"bush.{x}.5": tick for x, tick in fired.items()})
        assert_allclose([one["value"] for one in report.values()], field[5, 9:14], rtol=1e-12)

    def test_settling_waits_for_the_last_fire(self):
        bush = {"position": [9.5, 5.5], "threshold": 0.4, "becomes": {"value": 5, "lasts": 1e5}}
        assert_array_equal(self.bake({**TICKS, "receptors": {"bush": bush}}), self.bake(TICKS))

    def test_steady_receptors_fire_round_by_round(self):
        bushes = {**self.BUSHES, "becomes": {"value": {"heat": 1, "light": 3}}, "layer": "heat"}
        settings = {"size": [16, 10], "layers": {"light": {}, "heat": {}}, "receptors": {"bush": bushes},
                    "emitters": {"torch": {"position": [8.5, 5.5], "value": {"heat": 1}}}}
        pins, rounds = np.zeros((10, 16)), {}
        pins[5, 8] = 1
        for number in range(1, 7):
            for x in 9 + np.flatnonzero(OPEN.steady(pins)[5, 9:14] >= 0.45):
                rounds.setdefault(f"bush.{x}.5", number)
                pins[5, x] = 1
        heat, light, report = self.bake(settings, ["heat", "light", "receptors"])
        self.assertEqual({name: one["tick"] for name, one in report.items()}, rounds)
        self.assertGreater(max(rounds.values()), 2)
        assert_allclose(heat, OPEN.steady(pins), atol=1e-6)
        pins[5, 8] = 0
        assert_allclose(light, OPEN.steady(3 * pins), atol=1e-6)
        assert_array_equal(self.bake(settings, ["light"]), light)

    def test_a_receptor_that_only_reports(self):
        field, report = self.bake({**TORCH, "receptors": {
            'on "it"': {"position": [8.5, 5.5]}, "near": {"position": [9.5, 5.5]}}}, ["", "receptors"])
        assert_array_equal(field, self.bake(TORCH))
        self.assertEqual(report['on "it"'], {"value": 1, "fired": True, "tick": 1})
        self.assertAlmostEqual(report["near"].pop("value"), 0.5029260599, delta=1e-7)
        self.assertEqual(report["near"], {"fired": False, "tick": None})

    def test_a_steady_value_that_just_reaches_the_threshold_fires(self):
        everywhere = {"box": {"min": [0, 0], "max": [16, 10]}}
        report = self.bake({**TORCH, "border": "insulate", "receptors": {"all": everywhere}}, ["receptors"])
        self.assertEqual([one["tick"] for one in report.values()], [1] * 160)

    def test_what_a_receptor_becomes_has_a_radius(self):
        kegs = {"box": {"min": [3, 3, 3], "max": [4, 4, 5]}, "threshold": 0,
                "becomes": {"value": 1, "radius": 1}}
        field, report = self.bake({"size": [7, 7, 7], "receptors": {"keg": kegs}}, ["", "receptors"])
        self.assertEqual(list(report), ["keg.3.3.3", "keg.3.3.4"])
        self.assertEqual([np.count_nonzero(field == value) for value in (1, 2)], [10, 2])


class FrameTest(FieldTest):
    WALK = {"size": [16, 10], "mode": "ticks", "ticks": "time", "tick_rate": 20,
            "emitters": {"torch": {"position": {"keys": {0: [0.2, 5.5], 2: [20.2, 5.5]}},
                                   "value": {"keys": {0: 1, 2: 3}}}}}
    FRAMES = {"range": "1-12", "fps": 6}

    def test_keyed_emitters_are_read_at_each_tick(self):
        self.write_scene(self.WALK, frames=self.FRAMES)
        self.run_program("bake", "scene.yaml")
        fields = [np.zeros((10, 16))]
        for tick in range(1, 37):
            pins = np.zeros((10, 30))
            pins[5, int(0.2 + tick / 2)] = 1 + tick / 20
            fields.append(OPEN.tick(fields[-1], pins[:, :16]))
        for frame in range(1, 13):
            assert_allclose(self.load(f"field.{frame:02}.npy"), fields[(frame - 1) * 20 // 6], atol=1e-6)

    def test_other_modes_read_them_at_the_frame(self):
        self.write_scene({"size": [16, 10], "emitters": self.WALK["emitters"]}, frames=self.FRAMES)
        self.run_program("bake", "scene.yaml", "--frames", "1,7")
        self.assertEqual((self.load("field.01.npy")[5, 0], self.load("field.07.npy")[5, 10]), (1, 2))

    def test_a_frame_that_resumes_equals_one_run_from_the_start(self):
        bushes = {"box": {"min": [2, 3], "max": [14, 5]}, "threshold": 0.4,
                  "becomes": {"value": 0.7, "radius": 1.5, "lasts": 0.35}}
        door = {"box": {"min": [6, 0], "max": {"keys": {0: [7, 1], 2: [7, 30]}}}}
        changes = [({"ambient": {"keys": {0: 0, 2: 0.5}}, "border": "wrap"}, True),
                   ({"walls": [door]}, False), ({"decay_length": {"keys": {0: 5, 2: 50}}}, False)]
        for change, resumes in changes:
            with self.subTest(change=change):
                paths = self.write_scene({**self.WALK, "receptors": {"bush": bushes}, **change},
                                         ["", "opacity", "receptors"], frames=self.FRAMES)
                said = self.run_program("bake", "scene.yaml", "--frames", "1-4,9", "-v").stderr
                self.assertEqual("from tick 6" in said, resumes, said)
                for frame in 4, 9:
                    self.run_program("bake", "scene.yaml", "--frames", frame, "-o", "alone")
                    for path in (path.replace("##", f"{frame:02}") for path in paths):
                        self.assertEqual(self.read(path), self.read(f"alone/{path}"), path)
                self.assertEqual("square of the number of frames" in said, "walls" in change)

    def test_a_frame_resumes_from_the_nearest_one_in_the_cache(self):
        bush = {"box": {"min": [2, 3], "max": [14, 5]}, "threshold": 0.4,
                "becomes": {"value": 1, "lasts": 0.6}}
        self.write_scene({**self.WALK, "receptors": {"bush": bush}}, ["", "receptors"], frames=self.FRAMES)
        self.run_program("bake", "scene.yaml", "--frames", "4,7,12", "--cache", "cache")
        said = self.run_program("bake", "scene.yaml", "--frames", 10, "--cache", "cache", "-v",
                                "-o", "resumed")
        self.assertIn("10 ticks, from tick 20", said.stderr)
        self.run_program("bake", "scene.yaml", "--frames", 10, "-o", "alone")
        self.assertEqual(self.files_in("resumed"), self.files_in("alone"))

    def test_no_state_is_resumed_once_its_layers_or_its_plane_have_changed(self):
        torch = {"position": {"keys": {0: [2, 3, 7], 2: [12, 3, 7]}}, "value": {"a": 1}}
        first = {**self.WALK, "layers": {"a": {}, "b": {}}, "emitters": {"torch": torch}}
        for change in {"layers": {"b": {}, "a": {}}}, {"plane": "xy"}:
            with self.subTest(change):
                self.write_scene(first, ["a"], frames=self.FRAMES)
                self.run_program("bake", "scene.yaml", "--frames", 4, "--cache", "cache")
                self.write_scene({**first, **change}, ["a"], frames=self.FRAMES)
                self.run_program("bake", "scene.yaml", "--frames", 5, "--cache", "cache", "-o", "resumed")
                self.run_program("bake", "scene.yaml", "--frames", 5, "-o", "alone")
                self.assertEqual(self.files_in("resumed"), self.files_in("alone"))
