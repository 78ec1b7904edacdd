"""Blurs, gradients, and what files make of vectors, packed channels and `units`."""

import itertools

import numpy as np
from scipy import ndimage

from support.bakes import BakeTest, centres, cube, slope


def math(expr, **settings):
    return {"type": "math", "expr": expr, **settings}


class BlurTest(BakeTest):
    def test_agrees_with_scipy(self):
        random = np.random.default_rng(3)
        shapes = [([70, 23], ()), ([40, 9], (2,)), ([13, 10, 9], ()), ([12, 7, 5], (3,)), ([1, 6], ())]
        for (size, channels), tile, radius in itertools.product(shapes, (False, True), (0.4, 3)):
            with self.subTest(size=size, channels=channels, tile=tile, radius=radius):
                values, cell = random.normal(size=(*size, *channels)), np.array([0.5, 0.25, 1][:len(size)])
                bounds = {"min": [0] * len(size), "max": (cell * size).tolist()}
                [found] = self.bake({"a": self.stored("a", values, size=size, bounds=bounds, tile=tile),
                                     "b": {"type": "blur", "bake": "a", "radius": radius, "size": size}}, "b")
                deviations, mode = [*(radius / cell), *[0] * len(channels)], "wrap" if tile else "reflect"
                expected = ndimage.gaussian_filter(values, deviations, truncate=8, mode=mode)
                np.testing.assert_allclose(found, expected, atol=2e-6)

    def test_a_constant_is_kept_and_any_radius_is_taken(self):
        size = {"size": [33, 20]}
        bakes = {"flat": math("0.1", **size), "ramp": math("p.x", **size)}
        for name, source, radius in ("kept", "flat", 5), ("same", "ramp", 0), ("mean", "ramp", 1e30):
            bakes[name] = {"type": "blur", "bake": source, "radius": radius, **size}
        flat, ramp, kept, same, mean = self.bake(bakes)
        np.testing.assert_array_equal(kept, flat)
        np.testing.assert_array_equal(same, ramp)
        np.testing.assert_allclose(mean, 16.5, atol=1e-4)

    def test_another_size_samples_the_blurred_grid(self):
        blur = {"type": "blur", "bake": "a", "radius": 2}
        fine, coarse = self.bake({"a": {"type": "noise", "size": [24, 24]},
                                  "fine": {**blur, "size": [24, 24]},
                                  "coarse": {**blur, "size": [8, 8]}}, "fine", "coarse")
        np.testing.assert_allclose(coarse, fine[1::3, 1::3], atol=1e-7)

    def test_is_the_same_everywhere(self):
        self.assert_same_everywhere({"a": {"type": "curl", "size": [50, 41, 30]},
                                     "b": {"type": "blur", "bake": "a", "radius": 2.5}}, "b")


class CoverageTest(BakeTest):
    def said(self, source, user):
        scene = self.write_scene({"a": {"type": "noise", **source}, "b": user},
                                 [{"path": "b.npy", "bake": "b"}])
        return self.run_program("check", scene).stderr

    def test_a_source_that_misses_the_grid_gets_a_warning(self):
        grid = cube(2, 16, 16, 8)
        users = [math("a + 1", **grid), {"type": "blur", "bake": "a", "radius": 1, **grid},
                 {"type": "path", "goals": [{"position": [1, 1]}], "cost": "a", **grid}]
        sources = [({"size": [8, 8]}, "runs from [0, 0] to [8, 8], as a bake does without 'bounds'"),
                   (cube(2, 8, 4, -2), "runs from [-4, -4] to [0, 0], and so covers no cell"),
                   (cube(3, 8, 4, 3), "runs from [1, 1, 1] to [5, 5, 5], and so covers no cell"),
                   ({**grid, "plane": "xy"}, "has 'plane: xy' and this grid 'plane: xz'")]
        for user, (source, warning) in itertools.product(users, sources):
            self.assertIn(f"warning: 'a' {warning}", self.said(source, {**user, "plane": "xz"}))

    def test_a_tile_a_patch_and_a_larger_source_get_none(self):
        tile, patch = {"size": [8, 8], "tile": True}, cube(2, 8, 4, 8)
        for source in tile, patch, {"size": [32, 32]}, {"size": [16] * 3}:
            self.assertNotIn("warning", self.said(source, math("a + 1", **cube(2, 16, 16, 8))))


class GradientTest(BakeTest):
    def test_is_the_slope_a_metre_and_one_sided_at_borders(self):
        grid = {"size": [9, 6, 5], "bounds": {"min": [0, 0, 0], "max": [3, 3, 5]}}
        values = np.random.default_rng(4).normal(size=grid["size"])
        [found] = self.bake({"a": self.stored("a", values, **grid)}, "a.gradient")
        np.testing.assert_allclose(found, np.stack(np.gradient(values, 1 / 3, 1 / 2, 1), -1), atol=1e-5)

    def test_wraps_in_a_tile_and_follows_remap(self):
        values, found = self.bake({"a": {"type": "noise", **cube(2, 16, 4), "tile": True,
                                         "remap": {"0": 0, "1": 3}}},
                                  "a", "a.gradient")
        np.testing.assert_allclose(found, np.stack([slope(values, axis, 0.25) for axis in (0, 1)], -1),
                                   atol=1e-5)

    def test_of_a_distance_is_the_normal(self):
        grid = cube(3, 24, 4, [4, 0, 0])
        [found] = self.bake({"d": {"type": "distance", "objects": ["ball"], **grid}}, "d.gradient",
                            objects={"ball": {"shape": "sphere"}})
        points = centres(grid)
        self.assert_close(found, points / np.linalg.norm(points, axis=-1, keepdims=True), 0.01)

    def test_only_one_channel_parts_have_one(self):
        wind = {"w": {"type": "curl", **cube(2, 16, 4), "tile": True, "derivative": "grid"}}
        velocity, gradient = self.bake(wind, "w", "w.potential.gradient")
        self.assert_close(gradient[..., ::-1] * [1, -1], velocity, 1e-5)
        scene = self.write_scene(wind, [{"path": "a.npy", "bake": "w.gradient"}])
        self.assertIn("is not a part", self.run_program("check", scene, code=2).stderr)


class ChannelsTest(BakeTest):
    def test_axes_turn_vectors_and_leave_packed_channels(self):
        size = {"size": [2, 3, 4]}
        bakes = {"v": math("vec(1, 2, 3)", **size), "k": math("pack(1, 2, 3)", **size),
                 "twice": math("k * 2"),
                 "mixed": math("k + v"), "blurred": {"type": "blur", "bake": "k", "radius": 1},
                 "flat": math("pack(1, 2)", size=[2, 2]), "arrow": math("vec(1, 2)", size=[2, 2])}
        expected = {"v": [-300, -100, 200], "k": [1, 2, 3], "twice": [2, 4, 6], "mixed": [-600, -200, 400],
                    "blurred": [1, 2, 3], "flat": [1, 2], "arrow": [1, -2]}
        self.run_program("bake", self.write_scene(bakes, [
            {"path": f"{name}.npy", "bake": name, "axes": "unreal", "flip_y": True} for name in bakes]))
        for name, value in expected.items():
            self.assertEqual(np.load(self.folder / f"{name}.npy").reshape(-1, len(value))[0].tolist(), value,
                             name)

    def test_a_png_holds_packed_channels_from_0_to_1_in_every_frame(self):
        bakes = {"four": math("pack(0.2, 0.4, t, 0.6)", size=[2, 2]),
                 "two": math("pack(0.2, 0.4)", size=[2, 2])}
        outputs = [{"path": "four#.png", "bake": "four"},
                   {"path": "two.png", "bake": "two", "flipbook": True},
                   {"path": "look#.png", "bake": "four", "preview": True}]
        self.run_program("bake", self.write_scene(bakes, outputs, frames={"range": "1-2", "fps": 1}))
        for name, codes in {"four2": [51, 102, 255, 153], "two": [51, 102, 0],
                            "look2": [51, 102, 255]}.items():
            found = self.read_image(f"{name}.png", ",".join("RGBA"[:len(codes)]))[1, 1]
            np.testing.assert_allclose(found * 255, codes, atol=1e-3)

    def test_four_channels_of_a_file_are_packed_once_blurred(self):
        bakes = {"a": self.stored("a", np.full((3, 3, 4), 0.2), size=[3, 3]),
                 "b": {"type": "blur", "bake": "a", "radius": 1}}
        self.run_program("bake", self.write_scene(bakes, [{"path": "b.png", "bake": "b"}]))
        np.testing.assert_allclose(self.read_image("b.png", "R,A"), 0.2, atol=1e-6)

    def test_what_a_file_cannot_hold_gets_a_warning(self):
        for expr, size, said in ("pack(0, 2)", [2, 2], "range"), ("vec(0, 1)", [2, 2, 2], "has 3 channels"):
            scene = self.write_scene({"a": math(expr, size=size)}, [{"path": "a.png", "bake": "a"}])
            self.assertRegex(self.run_program("bake", scene).stderr, f"warning: .*{said}")

    def test_units_of_the_box_divide_by_its_longest_side(self):
        for low, high, side in ([0, -1, 0], [2, 7, 4], 8), ([0, 0], [0.25, 0.5], 0.5):
            bakes = {"a": math("3", size=[2] * len(low), bounds={"min": low, "max": high})}
            self.run_program("bake", self.write_scene(bakes, [
                {"path": "box.npy", "bake": "a", "units": "box", "axes": "unreal"},
                {"path": "plain.npy", "bake": "a"}]))
            self.assertEqual([self.load(name, 2).max() for name in ("box.npy", "plain.npy")], [3 / side, 3])
        scene = self.write_scene({"a": math("p", size=[2, 2])},
                                 [{"path": "a.npy", "bake": "a", "units": "box"}])
        self.assertIn("needs one channel", self.run_program("check", scene, code=2).stderr)
