"""The `motion` pass and the six-way maps."""

import json

import numpy as np

from support.renders import RenderTest, facing

FRONT = facing((0, 0, 5), 4)
BOUNDS = {"min": [-1, -1, -1], "max": [1, 1, 1]}


def moving(start, velocity):
    return {"keys": {"0": list(start), "1": list(np.add(start, velocity, dtype=float))}}


def bake(expression):
    return {"type": "math", "expr": expression, "size": [16, 16, 16], "bounds": BOUNDS}


class MotionTest(RenderTest):
    def test_a_surface_moves_with_its_object_in_widths_and_heights(self):
        ball = {"shape": "sphere", "position": moving((0, 0, 0), (2.4, 1.2, 0))}
        motion, ids = self.render("motion", "id", size=(32, 16), camera=FRONT, objects={"ball": ball})
        np.testing.assert_allclose(motion[ids > 0] - [0.1 / 8, 0.05 / 4], 0, atol=1e-6)
        np.testing.assert_array_equal(motion[ids == 0], 0)

    def test_a_turning_mesh(self):
        self.write("quad.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n")
        quad = {"shape": "mesh", "path": "quad.obj", "rotation": moving((0, 0, 0), (0, 0, 24 * 90))}
        motion, position = self.render("motion", "position", camera=FRONT, objects={"quad": quad})
        x, y = position[..., 0], position[..., 1]
        np.testing.assert_allclose(motion, np.stack([-y - x, x - y], axis=-1) / 4, atol=1e-5)

    def test_a_moving_camera_shifts_near_things_more_and_the_sky_not_at_all(self):
        camera = {"position": moving((0, 1, 5), (2.4, 0, 0)), "look_at": moving((0, 1, 0), (2.4, 0, 0)),
                  "fov": 90}
        motion, position, ids = self.render("motion", "position", "id", camera=camera,
                                            objects={"floor": {"shape": "plane"}})
        np.testing.assert_allclose(motion[..., 0], np.where(ids > 0, -0.05 / (5 - position[..., 2]), 0),
                                   atol=1e-6)

    def test_smoke_gives_the_mean_of_its_velocity_by_opacity(self):
        scene = {"camera": facing((0, 0, 5), 1), "bakes": {"wind": bake("vec(2.4 * step(0, p.z), 4.8, 0)")},
                 "fog": {"volumes": {"v": {"shape": "box", "size": 2, "density": 0.5, "albedo": 0,
                                           "velocity": "wind"}}}}
        near, opacity = 1 - np.exp(-0.5), 1 - np.exp(-1)
        np.testing.assert_allclose(self.render("motion", **scene) / [0.1 * near / opacity, 0.2], 1, rtol=2e-3)
        wall = {"wall": {"shape": "box", "size": 4, "position": [0, 0, -4]}}
        np.testing.assert_allclose(self.render("motion", objects=wall, **scene) / [0.1 * near, 0.2 * opacity],
                                   1, rtol=2e-3)

    def test_a_velocity_must_be_a_volume_of_vectors(self):
        self.write("s.yaml", json.dumps({"camera": {}, "bakes": {"n": bake("p.x")},
                                         "fog": {"volumes": {"v": {"velocity": "n"}}}}))
        self.assertIn("three channels", self.run_program("check", "s.yaml", code=2).stderr)


class SixWayTest(RenderTest):
    SMOKE = {"bakes": {"puff": bake("max(1 - length(p) + 0.3 * p.x * p.y, 0)")},
             "camera": facing((5, 0, 0), 2)}

    def scene(self, **volume):
        return {**self.SMOKE,
                "fog": {"anisotropy": 0.3,
                        "volumes": {"v": {"bake": "puff", "density": 4, "albedo": 0.8, **volume}}}}

    def test_each_channel_is_the_picture_under_one_unit_sun(self):
        extras = {"environment": {"color": 1}, "lights": {"l": {"type": "point", "position": [0, 3, 0]}}}
        positive, negative, clear = self.render("six_way_positive", "six_way_negative", "transmittance",
                                                **self.scene(emission=2), **extras)
        for channel, toward in enumerate(([0, 0, -1], [0, 1, 0], [-1, 0, 0])):
            for maps, side in (positive, -1), (negative, 1):
                sun = {"type": "sun", "direction": [side * x for x in toward]}
                np.testing.assert_allclose(maps[..., channel],
                                           self.render("color", lights={"sun": sun}, **self.scene())[..., 0],
                                           atol=1e-6)
        np.testing.assert_allclose(positive[..., 3], 1 - clear, atol=1e-6)
        np.testing.assert_allclose(negative[..., 3], 2 * (1 - clear), atol=1e-5)

    def test_a_png_holds_one_as_linear_data(self):
        exact = self.render("six_way_positive", **self.scene())
        output = {"path": "out.png", "passes": ["six_way_positive"], "exposure": 2}
        self.run_program("render", "scene.yaml", "--set", f"outputs={json.dumps([output])}")
        np.testing.assert_allclose(self.read_image("out.png", "R,G,B,A"), exact * [4, 4, 4, 1],
                                   atol=0.51 / 255)
        brighter = f"outputs={json.dumps([{**output, 'exposure': 10}])}"
        self.assertIn("range", self.run_program("render", "scene.yaml", "--set", brighter).stderr)
