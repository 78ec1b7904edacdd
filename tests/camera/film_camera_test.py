"""The camera's keys, splines, and the windows and colour spaces of an EXR."""

import json

import numpy as np

from support.gltf import ModelTest

ROOM = {"room": {"shape": "box", "size": 40}}


class CameraTest(ModelTest):
    def rays(self, size=(6, 4), **camera):
        return self.render("position", "direction", size=size, camera=camera, objects=ROOM)

    def test_rotation_turns_it_from_minus_z(self):
        self.assert_near(self.rays(rotation=[0, 0, 0]), self.rays())
        self.assert_near(self.rays(position=[1, 2, 3], rotation=[-30, 90, 0]),
                         self.rays(position=[1, 2, 3], look_at=[1 - 3 ** 0.5, 1, 3]), 1e-4)
        self.assert_near(self.rays(rotation=[0, 0, 90]), self.rays(up=[-1, 0, 0]), 1e-4)

    def test_orbit_goes_round_look_at(self):
        self.assert_near(self.rays(look_at=[0, 1, 0], orbit={"radius": 2, "azimuth": 90, "elevation": 30}),
                         self.rays(look_at=[0, 1, 0], position=[3 ** 0.5, 2, 0]), 1e-4)
        self.assert_near(self.rays(orbit={"azimuth": 90, "elevation": 90}),
                         self.rays(position=[0, 5, 0], up=[-1, 0, 0]), 1e-4)

    def test_the_sensor_lies_across_the_width_and_shift_slides_it(self):
        for size in (6, 4), (4, 6):
            direction = self.rays(size, focal_length=50, sensor=24, shift=[0.25, -0.125])[1]
            down, across = (np.mgrid[:size[1], :size[0]] + 0.5) / size[0]
            self.assert_near(direction[..., 0] / -direction[..., 2], (across - 0.5 + 0.25) * 24 / 50)
            self.assert_near(direction[..., 1] / -direction[..., 2],
                             (size[1] / size[0] / 2 - down - 0.125) * 24 / 50)

    def test_rival_keys_are_refused(self):
        for camera in [{"rotation": [0, 0, 0], "look_at": [0, 0, 0]}, {"orbit": {}, "position": [1, 1, 1]},
                       {"focal_length": 35, "fov": 40}]:
            self.assertIn("not both", self.messages(code=2, camera=camera))
        self.assertIn("'sensor' needs 'focal_length'", self.messages(code=2, camera={"sensor": 24}))

    def test_stmap_follows_a_shifted_frame(self):
        u, v = self.stmap({"shift": [0.1, 0.2]}, {"type": "schwarzschild", "mass": 1e-7, "outer_radius": 4})
        self.assert_near([u, 1 - v], (np.mgrid[:16, :16][::-1] + 0.5) / 16, 1e-4)

    def stmap(self, camera, field, *more):
        self.run_program("render", self.write("s.yaml", json.dumps({
            "camera": camera, "render": {"size": [16, 16]}, "fields": {"lens": field},
            "outputs": [{"path": "s.exr", "passes": ["stmap", "shift", "direction"]}]})))
        return np.moveaxis(self.read_image("s.exr", ",".join(["stmap.U", "stmap.V", *more])), -1, 0)

    def test_rays_that_turn_round_have_no_place(self):
        for camera in {"fov": 60}, {"type": "orthographic", "height": 6}:
            u, v, shift, heading = self.stmap(camera, {"type": "eaton", "radius": 2}, "shift.U",
                                              "direction.Z")
            self.assertTrue(0 < np.mean(heading > 0) < 1)
            np.testing.assert_array_equal((u == -1) & (v == -1), heading > 0)
            self.assert_near(shift[heading > 0], 0)


class SplineTest(ModelTest):
    def heights(self, key, keys, frames, **track):
        """Of the top of a ball, at ten frames a second."""
        ball = {"shape": "sphere", key: {"keys": keys, "ease": "spline", **track}}
        self.run_program("bake", self.write("s.yaml", json.dumps({
            "frames": {"range": f"1-{frames}", "fps": 10}, "objects": {"ball": ball},
            "bakes": {"d": {"type": "distance", "objects": ["ball"], "size": [1, 1, 1],
                            "bounds": {"min": [-1, 19, -1], "max": [1, 21, 1]}}},
            "outputs": [{"path": "#.npy", "bake": "d"}]})))
        return 20 - np.array([np.load(self.folder / f"{frame + 1}.npy").item() for frame in range(frames)])

    def test_it_follows_a_parabola_through_uneven_keys(self):
        found = self.heights("position", {time: [0, time * (3 - time), 0] for time in (0, 0.5, 2, 2.3, 3)},
                             31) - 1
        time = np.arange(31) / 10
        self.assert_near(found[5:24], (time * (3 - time))[5:24])
        self.assert_near(found[[0, 30]], 0)

    def test_a_single_number_stays_between_its_keys(self):
        found = self.heights("radius", {0: 0.01, 1: 0.02, 1.2: 9, 2: 9}, 21)
        self.assert_near(found[[0, 10, 12, 20]], [0.01, 0.02, 9, 9])
        self.assertGreaterEqual(np.diff(found).min(), 0)

    def test_a_closed_loop_has_no_corner(self):
        found = self.heights("position", {0: [0, 0, 0], 1: [0, 1, 0], 2: [0, 0, 0]}, 31, repeat=True) - 1
        share = 1 - abs(np.arange(31) / 10 % 2 - 1)
        self.assert_near(found, share ** 2 * (3 - 2 * share))


class ExrTest(ModelTest):
    SCENE = {"camera": {"position": [0, 1, 5]}, "lights": {"sun": {"type": "sun", "direction": [1, -2, 0]}},
             "fog": {"density": 0.05}, "objects": {"ball": {"shape": "sphere", "radius": 2.5}}}

    def shoot(self, name, *options, overscan=0, size=(40, 24), scene=SCENE, **output):
        """Its pixels, and the corners of its data and display windows."""
        self.run_program("render", *options, self.write("s.yaml", json.dumps({
            **scene, "render": {"size": size, "samples": 4, "overscan": overscan},
            "outputs": [{"path": f"{name}.exr", "precision": "float", **output}, {"path": f"{name}.png"}]})))
        windows = [list(np.frombuffer(self.read(f"{name}.exr").split(key + b"Window\0box2i\0")[1], "<i4", 4,
                                      4))
                   for key in (b"data", b"display")]
        return self.read_image(f"{name}.exr", "R,G,B"), *windows

    def test_overscan_lies_round_the_same_picture(self):
        plain, *_ = self.shoot("plain")
        for compression in "zip", "piz", "none":
            wide, data, display = self.shoot("wide", "--cache", "c", overscan=5, compression=compression)
            self.assertEqual((data, display), ([-5, -5, 44, 28], [0, 0, 39, 23]))
            np.testing.assert_array_equal(wide[5:-5, 5:-5], plain)
        self.assertEqual(self.read("wide.png"), self.read("plain.png"))
        lens = {"position": [0, 1, 5], "fov": 2 * np.degrees(np.arctan(np.tan(np.pi / 8) * 34 / 24))}
        larger, *_ = self.shoot("larger", size=(50, 34), scene={**self.SCENE, "camera": lens})
        for edge in np.s_[:5], np.s_[-5:], np.s_[:, :5], np.s_[:, -5:]:
            self.assertAlmostEqual(wide[edge].mean() / larger[edge].mean(), 1, delta=0.03)

    def test_a_crop_may_keep_its_place_and_has_overscan_at_the_frames_edges(self):
        whole, *_ = self.shoot("whole", overscan=3)
        for window, expected in ("frame",
                                 ([30, -3, 42, 7], [0, 0, 39, 23])), ("crop", ([0, -3, 12, 7], [0, 0, 9, 7])):
            part, *windows = self.shoot("part", "--crop", "30,0,10,8", overscan=3, window=window)
            self.assertEqual(tuple(windows), expected)
            np.testing.assert_array_equal(part, whole[:11, 33:])

    def test_acescg_converts_colour_alone_and_says_so(self):
        scene = {"environment": {"color": [1, 0, 0]}}
        color, *_ = self.shoot("aces", scene=scene, colorspace="acescg", passes=["color", "direction"])
        self.assert_near(color, [0.6131, 0.0702, 0.0206], 1e-4)
        self.assert_near(np.linalg.norm(self.read_image("aces.exr", "direction.X,direction.Y,direction.Z"),
                                        axis=-1), 1)
        self.assert_near(self.render("color", environment={"type": "image", "path": "aces.exr"}), [1, 0, 0],
                         1e-4)
        for keys in {"colorspace": "acescg"}, {"window": "frame"}:
            self.assertIn("is for an EXR", self.messages(code=2, outputs=[{"path": "a.png", **keys}]))
