"""Regions, emitters, layers and parts, and what is said of mistakes in them."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from bake.fields import TORCH, FieldTest, png
from bake.scalar_model import Model

Y, X = np.indices((10, 16)) + 0.5


class RegionTest(FieldTest):
    def cells(self, region, objects=None, **settings):
        return self.bake({"size": [16, 10], "walls": [region], **settings}, ["walls"], objects=objects or {})

    def test_a_position_is_its_cell(self):
        cases = ([3.9, 2.1], [2, 3]), ([3, 2], [2, 3]), ([16, 10], [9, 15]), ([3, 7, 2], [2, 3])
        for position, cell in cases:
            assert_array_equal(np.argwhere(self.cells({"position": position, "radius": 0.01})), [cell])

    def test_centres_on_an_edge_are_inside(self):
        tenths = {"min": [-1, 0], "max": [0.6, 1]}
        assert_array_equal(self.cells({"position": [-0.25, 0.35], "radius": 0.5}, bounds=tenths),
                           np.hypot(X - 7.5, Y - 3.5) <= 5)
        assert_array_equal(self.cells({"box": {"min": [-0.65, -9], "max": [0.15, 0.35]}}, bounds=tenths),
                           (X >= 3.5) & (X <= 11.5) & (Y <= 3.5))

    def test_an_object_is_cut_by_the_plane_of_the_grid(self):
        objects = {"ball": {"shape": "sphere", "radius": 4, "position": [7, 3, 2]},
                   "crate": {"shape": "box", "size": [4, 2, 2], "position": [5, 1, 5]},
                   "floor": {"shape": "plane", "position": [0, 2, 0]},
                   "coin": {"shape": "disk", "position": [5, 2.2, 0]}}
        assert_array_equal(self.cells({"object": "ball"}, objects), (X - 7) ** 2 + 9 + (Y - 2) ** 2 < 16)
        assert_array_equal(self.cells({"object": "ball"}, objects, plane="xy"),
                           (X - 7) ** 2 + (Y - 3) ** 2 + 4 < 16)
        assert_array_equal(self.cells({"object": "crate"}, objects), (abs(X - 5) < 2) & (abs(Y - 5) < 1))
        assert_array_equal(self.cells({"object": "floor"}, objects, plane="xy"), Y < 2)
        self.assertFalse(self.cells({"object": "coin"}, objects, plane="xy").any())
        self.assertIn("too thin", self.said)

    def test_a_mask_means_the_same_in_every_encoding(self):
        mask = np.random.default_rng(5).random((10, 16)) < 0.4
        grey, opaque = np.where(mask, 128, 127), np.full(mask.shape, 255)
        files = [png(mask, 1), png(grey), png(np.where(mask, 32768, 32767), 16), png(np.dstack([grey] * 3)),
                 png(np.dstack([grey, opaque])), png(np.dstack([grey] * 3 + [opaque]) * 257, 16),
                 png(~mask, palette=[250, 240, 200, 40, 0, 90]), png(np.kron(grey, np.ones((3, 2), int)))]
        for number, data in enumerate(files):
            with self.subTest(file=number):
                assert_array_equal(self.cells({"image": self.write("mask.png", data)}), mask)
        assert_array_equal(self.cells({"image": "mask.png", "invert": True}), ~mask)
        assert_array_equal(self.cells({"image": self.write("small.png", png(mask[:2, :4], 1))}),
                           np.kron(mask[:2, :4], np.ones((5, 4))))

    def test_a_colour_picks_its_pixels_and_transparent_ones_are_never_picked(self):
        self.write("mask.png", png(np.array([[[255, 128, 0, 255], [255, 129, 0, 255], [255, 128, 0, 0]]])))
        region = {"image": "mask.png", "color": "#ff8000"}
        assert_array_equal(self.cells(region, size=[3, 1]), [[1, 0, 0]])
        assert_array_equal(self.cells({**region, "invert": True}, size=[3, 1]), [[0, 1, 0]])


class LayerTest(FieldTest):
    def test_emitters_add_then_clamp_and_walls_win(self):
        values = [(1, 4), (1, 9), (4, 3), (4, -3), (7, 30), (7, -28), (10, -8), (13, 5)]
        field = self.bake({"size": [16, 10], "clamp": [-1, 10], "walls": [{"position": [13.5, 5.5]}],
                           "emitters": {f"e{n}": {"position": [x + 0.5, 5.5], "value": value}
                                        for n, (x, value) in enumerate(values)}})
        pins = np.zeros((10, 16))
        pins[5, [1, 7, 10]] = 10, 2, -1
        assert_allclose(field, Model((X == 13.5) & (Y == 5.5)).steady(pins), atol=1e-6)
        self.assertIn("emitter 'e7' is wholly inside a wall", self.said)

    def test_layers_take_what_they_lack_from_the_bake(self):
        light, heat, darkness = self.bake({
            "size": [16, 10], "border": "insulate", "decay_length": 6, "ambient": 0.2,
            "layers": {"light": {"clamp": [0, 2]}, "heat": {"border": "wrap"}},
            "walls": [{"box": {"min": [3, 0], "max": [4, 6]}, "absorb": ["light"]}],
            "emitters": {"torch": {"position": [8.5, 5.5], "value": {"light": 3, "heat": 1}}}},
            ["light", "heat", "light.opacity"])
        walls, pins = (X == 3.5) & (Y < 6), ((X == 8.5) & (Y == 5.5)) * 1.0
        assert_allclose(light, Model(walls, True, "insulate", decay_length=6).steady(2 * pins), atol=1e-6)
        assert_allclose(heat, Model(walls, False, "wrap", decay_length=6).steady(pins), atol=1e-6)
        assert_allclose(darkness, 1 - np.clip(light + 0.2, 0, 1), atol=1e-7)

    def test_the_gradient_is_one_sided_at_walls_and_borders(self):
        field, gradient = self.bake({
            "size": [16, 10], "bounds": {"min": [4, 3], "max": [12, 8]},
            "walls": [{"box": {"min": [x, 3], "max": [x + 0.5, 8]}} for x in (4.5, 6)],
            "emitters": {"bar": {"box": {"min": [4, 5], "max": [9, 5.5]}, "value": 1}}}, ["", "gradient"])
        assert_allclose(gradient[..., 1], np.gradient(field, 0.5, axis=0), atol=1e-6)
        for room in slice(2, 4), slice(5, 16):
            assert_allclose(gradient[:, room, 0], np.gradient(field[:, room], 0.5, axis=1), atol=1e-6)
        assert_array_equal(gradient[:, [0, 1, 4], 0], 0)

    def test_the_gradient_is_central_across_a_wrap(self):
        field, gradient = self.bake({"size": [6, 5, 4], "border": "wrap", "decay_length": 3, "emitters": {
            "stove": {"position": [0.5, 1.5, 0.5], "value": 1}}}, ["", "gradient"])
        expected = [(np.roll(field, -1, axis) - np.roll(field, 1, axis)) / 2 for axis in (2, 1, 0)]
        assert_allclose(gradient, np.stack(expected, axis=-1), atol=1e-7)

    def test_remap_and_modulate(self):
        field = self.bake({**TORCH, "remap": {0: 1, 1: 3}, "modulate": "ramp"},
                          bakes={"ramp": self.file_bake("ramp", X)})
        assert_allclose(field, (1 + 2 * self.bake(TORCH)) * X, rtol=1e-6)


class MessageTest(FieldTest):
    def test_mistakes_are_named(self):
        def emitter(**settings):
            return {"emitters": {"torch": {"value": 1, **settings}}}

        def receptor(**settings):
            return {"receptors": {"bush": {"position": [1, 1], **settings}}}

        two = {"layers": {"light": {}, "heat": {}}}
        self.write("broken.png", png(X > 3, 1)[:-20])
        mistakes = [
            ({"bounds": {"min": [0, 0], "max": [16, 20]}}, "square cells"),
            (emitter(), "a region needs"),
            (emitter(position=[1, 1], image="broken.png"), "not both"),
            (emitter(box={"min": [1, 1], "max": [0, 2]}), "must not be below"),
            (emitter(box={"min": [1, 1], "max": [2, 2]}, radius=1), "'radius' needs 'position'"),
            (emitter(image="broken.png"), "broken.png"),
            ({"size": [4, 4, 4], **emitter(position=[1, 1])}, "need 3 numbers"),
            ({"size": [4, 4, 4], **emitter(image="broken.png")}, "needs a 2D grid"),
            (emitter(position=[1, 1], value={"heat": 1}), "has no 'layers'"),
            ({**two, **emitter(position=[1, 1])}, "'value' must name them"),
            ({**two, **emitter(position=[1, 1], value={"haet": 1})}, "did you mean 'heat'"),
            ({**two, "walls": [{"position": [1, 1], "absorb": ["sound"]}]}, "no layer 'sound'"),
            ({**two, **receptor()}, "must name one: light, heat"),
            ({"layers": {"receptors": {}}}, "no layer can have that name"),
            (receptor(becomes={"value": 1, "lasts": 3}), "'lasts' needs 'mode: ticks'"),
            ({"clamp": [2, 1]}, "in that order"),
            ({"conductivity": "negative"}, "not negative"),
            ({"conductivity": "nothing"}, "0 everywhere"),
            ({"conductivity": "wind"}, "needs one channel")]
        bakes = {"negative": self.file_bake("negative", X - 1), "nothing": self.file_bake("nothing", X * 0),
                 "wind": self.file_bake("wind", np.dstack([X, Y]))}
        for settings, words in mistakes:
            with self.subTest(words):
                said = self.refused({"size": [16, 10], **settings}, bakes=bakes, parts=["receptors", "walls"])
                self.assertIn(words, said)
                self.assertRegex(said, r"scene\.yaml:\d+:\d+: error")

    def test_check_warns_of_an_emitter_outside_the_grid(self):
        self.write_scene({"size": [16, 10], "emitters": {"lost": {"position": [-0.5, 3], "value": 1}}})
        self.assertIn("emitter 'lost' holds no cell: it is outside the grid",
                      self.run_program("check", "scene.yaml").stderr)

    def test_an_object_that_moves_may_be_outside_the_grid(self):
        for position, warns in ([-9, 0, 5], True), ({"keys": {0: [-9, 0, 5], 1: [9, 0, 5]}}, False):
            self.bake({**TORCH, "walls": [{"object": "cart"}]},
                      objects={"cart": {"shape": "sphere", "position": position}})
            self.assertEqual("holds no cell" in self.said, warns)

    def test_a_broken_mask_is_named_once(self):
        said = self.refused({**TORCH, "walls": [{"image": self.write("broken.png", png(X > 3, 1)[:-20])}]})
        self.assertRegex(said, r"scene\.yaml:\d+:\d+: error: broken\.png: (?!.*broken\.png)")


class CoarseMaskTest(FieldTest):
    """Masks of 160 x 120 pixels on grids with fewer cells."""

    y, x = np.indices((120, 160))

    def warnings(self, marked, size):
        self.write_scene({"size": size, "walls": self.regions("mask", marked)})
        return self.run_program("check", "scene.yaml").stderr

    def test_a_line_or_dot_between_the_centres_is_named(self):
        x, y = self.x, self.y
        block = (x < 30) & (y < 60)
        self.assertIn("this wall loses a line or dot at pixel (70, 40) of its image",
                      self.warnings(block | (x == 70) & (y == 40), [40, 30]))
        for lost in y == 40, x == 71, x == y + 1:
            said = self.warnings(lost, [40, 30])
            self.assertIn("size: [160, 120]", said)
            self.assertNotIn("no pixel", said)
            self.assertIn("loses", self.warnings(block | lost, [40, 30]))
            self.assertNotIn("warning", self.warnings(block | lost, [160, 120]))

    def test_a_slanted_line_that_is_left_with_gaps_is_named(self):
        for slope in 0.2, 0.5, 0.7:
            line = self.y == np.floor(slope * self.x)
            self.assertIn("loses", self.warnings(line, [80, 60]), slope)
            self.assertIn("loses", self.warnings(line, [120, 90]), slope)

    def test_curves_corners_and_lines_a_cell_thick_are_not(self):
        x, y = self.x, self.y
        marked = (abs(np.hypot(x - 30, y - 30) - 20) < 4) | ((y >= 57) & (y < 62))
        for n in range(4):
            turned = (x - 22 - 38.3 * n + 1j * (y - 91)) * np.exp(0.26j * n)
            marked |= np.maximum(abs(turned.real), abs(turned.imag)) < 11
        for size in [32, 24], [40, 30], [52, 39], [80, 60], [148, 111], [320, 240]:
            self.assertNotIn("warning", self.warnings(marked, size), size)
