"""Image skies: which way they face, and that aiming at their bright parts changes only the noise."""

import numpy as np

from support.pictures import exr
from support.renders import RenderTest, facing

ALBEDO = 0.8
GROUND = {"camera": facing([0, 0.01, 0], 1e-4, up=[0, 0, -1]), "objects": {"ground": {"shape": "plane"}}}


def sunny(width, height, row, column, side, radiance):
    sky = np.full((height, width), 0.2)
    sky[row:row + side, column:column + side] = radiance
    return sky


def ground_radiance(sky):
    """Of level Lambert ground under a lat-long map, by quadrature."""
    height = len(sky)
    polar = (np.arange(4096) + 0.5) / 4096 * np.pi / 2
    rings = np.interp(polar, (np.arange(height) + 0.5) / height * np.pi, sky.mean(axis=1))
    return ALBEDO * np.mean(rings * np.sin(2 * polar)) * np.pi / 2


class EnvironmentTest(RenderTest):
    def image(self, sky, **settings):
        path = self.write("sky.exr", exr({name: np.float32(sky) for name in "RGB"}))
        return {"type": "image", "path": path, **settings}

    def test_an_equirect_camera_sees_the_map_and_rotation_turns_it_about_y(self):
        sky = np.random.default_rng(1).random((8, 16))
        # A quarter turn takes -Z, the map's middle, to -X, which is on the left.
        for rotation, shift in (0, 0), (90, -4), (-45, 2):
            color = self.render("color", size=(16, 8), camera={"type": "equirect"},
                                environment=self.image(sky, rotation=rotation, intensity=2))
            np.testing.assert_allclose(color[..., 0], 2 * np.roll(sky, shift, axis=1), atol=1e-5)

    def test_a_cropped_or_overscanned_exr_shows_its_display_window(self):
        data = np.float32(np.arange(1, 9).reshape(2, 4))
        path = self.write("sky.exr", exr({"Y": data}, display=(1, -1, 4, 1)))
        color = self.render("color", size=(4, 3), camera={"type": "equirect"},
                            environment={"type": "image", "path": path})
        np.testing.assert_allclose(color[..., 0], [[0, 0, 0, 0], [2, 3, 4, 0], [6, 7, 8, 0]], atol=1e-5)

    def test_a_small_sun_lights_the_ground_exactly_and_quietly(self):
        for name, sky in {"one texel": sunny(256, 128, 30, 77, 1, 3e4),
                          "on the seam": sunny(256, 128, 30, 0, 1, 3e4),
                          "at the pole": sunny(64, 32, 0, 9, 1, 3e4),
                          "finer than the cells": sunny(2500, 1250, 300, 1000, 3, 3e5),
                          "tall": sunny(64, 2048, 500, 9, 1, 3e5)}.items():
            with self.subTest(name):
                color = self.render("color", size=(64, 64), render={"samples": 64}, **GROUND,
                                    environment=self.image(sky, rotation=70))[..., 0]
                self.assertAlmostEqual(color.mean() / ground_radiance(sky), 1, delta=0.01)
                # Plain bounces would miss the sun in most pixels, for a deviation well above 1.
                self.assertLess(color.std() / color.mean(), 0.4)

    def test_aiming_stays_unbiased_behind_a_field(self):
        environment = self.image(sunny(32, 16, 3, 9, 3, 30))
        fields = {"well": {"type": "radial", "position": [0.3, 1.2, 0], "amplitude": 1.2}}
        # The reference adds up what a camera on the ground sees, which involves no aiming.
        seen = self.render("color", size=(512, 256), environment=environment, fields=fields,
                           camera={"type": "equirect", "position": [0, 0, 0], "look_at": [0, 0, -1]})
        expected = ground_radiance(seen[..., 0])
        self.assertGreater(abs(expected / ground_radiance(sunny(32, 16, 3, 9, 3, 30)) - 1), 0.1)
        color = self.render("color", size=(64, 64), render={"samples": 64}, environment=environment,
                            fields=fields, **GROUND)
        self.assertAlmostEqual(color.mean() / expected, 1, delta=0.01)

    def test_a_mirror_coat_is_not_dimmed_by_aiming(self):
        # The sun is under the ground, so it draws half of the rays and gives no light.
        objects = {"ground": {"shape": "plane", "material": {"type": "pbr", "roughness": 0, "color": 0.1}}}
        means = [self.render("color", render={"samples": 256}, camera=GROUND["camera"], objects=objects,
                             environment=self.image(sunny(32, 16, 12, 9, 1, radiance))).mean()
                 for radiance in (0.2, 1e4)]
        self.assertAlmostEqual(means[1] / means[0], 1, delta=0.01)
