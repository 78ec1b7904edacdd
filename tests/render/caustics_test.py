"""Photons in pictures: on surfaces, through glass, and in fog."""

import json

import numpy as np

from support.meshes import ball_faces, obj
from support.optics import DOWN, GLASS, MIRROR, OpticsTest, beam, centres

LUNEBURG = {"lens": {"type": "luneburg", "position": [0, 2, 0]}}
LAMP = {"type": "point", "position": [0.3, 6, 0], "intensity": 30}


class SurfaceTest(OpticsTest):
    def test_a_luneburg_lens_casts_a_shadow_and_a_focus(self):
        rho = np.hypot(*centres(2, 96))
        self.assert_matches(self.floor_light(2, 96, lights={"sun": DOWN}, fields=LUNEBURG),
                            1 / (1 + rho**2)**2 + (rho > 1), abs(rho - 1) > 0.01)

    def test_its_dim_skirt_is_smooth_at_any_count_of_samples(self):
        rho = np.hypot(*centres(4, 128))
        disk = {"shape": "disk", "inner_radius": 1.01, "radius": 9, "position": [0, 3.1, 0]}
        for samples in 4, 16, 48:
            light = self.floor_light(4, 128, render={"samples": samples}, fields=LUNEBURG,
                                     lights={"sun": DOWN}, objects={"stop": disk})
            self.assert_matches(light, 1 / (1 + rho**2)**2, (rho > 1.3) & (rho < 2.5))

    def test_a_wide_sun_blurs_it_as_the_detector_finds(self):
        scene = {"lights": {"sun": {**DOWN, "angle": 8}}, "fields": LUNEBURG}
        rho = np.hypot(*centres(2, 48))
        self.assert_matches(self.floor_light(2, 48, render={"samples": 64}, **scene),
                            self.detect(2, 48, **scene)[0][..., 1], abs(rho - 1) > 0.25)

    def test_a_caster_of_no_strength_leaves_no_ring(self):
        for light in {"type": "sun", "direction": [0.4, -1, 0.1]}, LAMP, {**LAMP, "position": [0, 1.2, 0]}:
            with self.subTest(light):
                fields = {"a": {"type": "radial", "amplitude": 0, "position": [0, 0.7, 0]},
                          "b": {"type": "radial", "amplitude": 0, "position": [0.8, 1.5, 0],
                                "scale": [1, 0.5, 0.7]}}
                plain = self.floor_light(2.5, 96, lights={"l": light})
                error = abs(self.floor_light(2.5, 96, lights={"l": light}, fields=fields) / plain - 1)
                self.assertLess(np.percentile(error, 99), 0.01)

    def test_lights_with_a_size_keep_their_flux(self):
        for light in {**DOWN, "angle": 8}, {**DOWN, "angle": 0.5}, {**LAMP, "radius": 0.4}, \
                     {"type": "area", "position": [0, 6, 0], "direction": [0, -1, 0], "intensity": 30}:
            with self.subTest(light):
                scene = {"lights": {"l": light}, "render": {"samples": 64}}
                nothing = {"a": {"type": "radial", "amplitude": 0, "position": [0, 1.5, 0]}}
                self.assert_matches(self.floor_light(2, 32, fields=nothing, **scene),
                                    self.floor_light(2, 32, **scene))

    def test_without_casters_no_bit_changes(self):
        scene = {"lights": {"sun": DOWN}, "fog": {"density": 0.1},
                 "fields": {"lens": {**LUNEBURG["lens"], "caustics": False}},
                 "objects": {"pane": {"shape": "box", "position": [0, 1, 0], "material": GLASS,
                                      "shadow": False}}}
        np.testing.assert_array_equal(self.floor_light(2, 16, render={"samples": 4}, **scene),
                                      self.floor_light(2, 16, render={"samples": 4, "caustics": False},
                                                       **scene))

    def test_overlapping_casters_keep_the_flux(self):
        fields = {name: {"type": "radial", "amplitude": 0.15, "metric": metric, "position": [x, 1.2, 0]}
                  for name, metric, x in (("a", "gordon", -0.4), ("b", "grin", 0.5))}
        ball = {"ball": {"shape": "sphere", "radius": 0.3, "position": [0, 2.6, 0.5],
                         "material": {"type": "glass", "ior": 1.02}}}
        light = self.floor_light(2.5, 128, render={"samples": 16}, lights={"sun": DOWN}, fields=fields,
                                 objects=ball)
        self.assertGreater(light.std(), 0.05)
        self.assertAlmostEqual((light.mean() - 1) * 25 / (2 * np.pi), 0, delta=5e-3)

    def test_a_glass_mesh_focuses_as_a_sphere_does(self):
        self.write("ball.obj", obj(ball_faces(32), smooth=True))
        place = {"position": [0, 3, 0], "material": GLASS}
        lights = [self.floor_light(0.7, 32, lights={"l": LAMP}, objects={"ball": {**shape, **place}})
                  for shape in ({"shape": "mesh", "path": "ball.obj"}, {"shape": "sphere"})]
        self.assert_matches(*lights)

    def test_curved_receivers_and_corners_are_lit_as_by_shadow_rays(self):
        scene = {"camera": {"position": [2, 3, 4]},
                 "lights": {"sun": {"type": "sun", "direction": [-0.5, -1, -0.7]}},
                 "objects": {"floor": {"shape": "plane"},
                             "ball": {"shape": "sphere", "radius": 0.6, "position": [0.5, 0.6, 0.5],
                                      "material": {"type": "pbr"}},
                             "wall": {"shape": "box", "size": [3, 2, 0.1], "position": [0, 1, -0.7]}}}
        settings = {"caustics": True, "bounces": 0}
        plain = self.render("color", size=(96, 96), render=settings, **scene)[..., 0]
        bent = self.render("color", size=(96, 96), render=settings,
                           fields={"f": {"type": "radial", "amplitude": 0, "outer_radius": 2}}, **scene)[...,
                                                                                                         0]
        self.assertLess(np.percentile(abs(bent - plain), 97), 0.01 * plain.max())

    def test_nothing_leaks_through_a_thin_wall(self):
        wall = {"wall": {"shape": "plane", "rotation": [0, 0, 90], "position": [1.5, 0, 0],
                         "material": {"color": 1}}}
        light = self.floor_light(2, 128, render={"samples": 4, "bounces": 2, "photons": 4096},
                                 fields=LUNEBURG, objects=wall,
                                 lights={"l": {**LAMP, "position": [-0.5, 4, 0]}}, fog={"density": 0.05})
        x, _ = centres(2, 128)
        self.assertGreater(light[x < 1.5].mean(), 0.1)
        self.assertEqual(light[x > 1.5].max(), 0)

    def test_a_floor_under_water_is_seen_without_the_square_of_the_index(self):
        pool = {"pool": {"shape": "box", "size": [4, 2, 4], "material": {"type": "glass", "ior": 1.333}}}
        light = self.floor_light(1, 8, lights={"sun": DOWN}, objects=pool)
        np.testing.assert_allclose(light, (1 - (0.333 / 2.333)**2) / 1.333**2, rtol=5e-3)
        # In a lens's middle the irradiance is twice the sun's, and so is the square of the index.
        np.testing.assert_allclose(self.floor_light(0.01, 4, lights={"sun": DOWN},
                                                    fields={"lens": {"type": "luneburg"}}), 1, rtol=5e-3)

    def test_a_caustic_shows_in_a_mirror_and_lights_the_next_bounce(self):
        lights = {"b": beam((0, 0.5, 0), (0, -1, 0), 0.3)}
        floor = {"shape": "plane", "material": {"color": 1}}
        camera = {"type": "orthographic", "position": [0, 1, 0], "look_at": [0, 2, 0], "height": 0.01}

        def ceiling(material, samples):
            objects = {"floor": floor,
                       "roof": {"shape": "disk", "radius": 0.1, "position": [0, 2, 0], "material": material}}
            return self.render("color", size=(4, 4), render={"samples": samples, "bounces": 1}, camera=camera,
                               lights=lights, objects=objects).mean()

        self.assert_near(ceiling(MIRROR, 1), 1 / np.pi, 0.01)
        self.assert_near(ceiling({"color": 1}, 32768), 0.09 / 4.09 / np.pi, 0.02)

    def test_a_lamp_in_glass_or_in_a_lens_gives_its_own_flux(self):
        place = {"position": [0, 2, 0]}
        lights = {"l": {"type": "point", "intensity": 4, **place}}
        expected = 8 / (4 + np.hypot(*centres(1.5, 24))**2)**1.5
        for housing in {"objects": {"o": {"shape": "sphere", "radius": 0.05, "material": GLASS, **place}}}, \
                       {"fields": {"f": {"type": "luneburg", **place}}}:
            with self.subTest(housing):
                self.assert_matches(self.floor_light(1.5, 24, lights=lights, **housing), expected)

    def test_a_bulb_in_a_globe_lights_the_floor_evenly(self):
        place = {"position": [0, 1.5, 0]}
        globe = {"globe": {"shape": "sphere", "radius": 0.15, "material": GLASS, **place}}
        for radius in 0.005, 0.03:
            light = self.floor_light(1, 33, render={"samples": 16}, objects=globe,
                                     lights={"l": {"type": "point", "radius": radius, **place}})
            self.assert_matches(light, 1.5 / (2.25 + np.hypot(*centres(1, 33))**2)**1.5)

    def test_a_mirror_does_not_shade_the_wall_that_it_lights(self):
        objects = {"floor": {"shape": "plane", "size": 8, "material": MIRROR},
                   "wall": {"shape": "box", "size": [10, 10, 0.2], "position": [0, 0, -3]}}
        lights = {"l": {"type": "area", "position": [0, 2, 0], "direction": [0, -1, -0.3], "intensity": 25}}
        camera = {"type": "orthographic", "position": [0, 0.02, 0], "look_at": [0, 0.02, -3], "height": 0.02}
        plain, bent = (self.render("color", size=(96, 1), camera=camera, lights=lights, objects=objects,
                                   render={"caustics": caustics, "samples": 64, "bounces": 0})
                       for caustics in (False, True))
        self.assertGreater((bent / plain).min(), 1.3)

    def test_endless_glass_gets_a_warning(self):
        scene = {"camera": {}, "render": {"caustics": True}, "lights": {"sun": DOWN},
                 "objects": {"sea": {"shape": "plane", "material": GLASS}}}
        said = self.run_program("check", self.write("scene.yaml", json.dumps(scene)))
        self.assertIn("'sea' is endless, so it casts no caustics", said.stderr)

    def test_light_that_has_spread_far_bounces_without_fireflies(self):
        place = {"position": [0, 2, 0]}
        room = {"room": {"shape": "sphere", "radius": 4, "material": {"color": 0.5}, **place}}
        globe = {"globe": {"shape": "sphere", "radius": 0.02, "material": GLASS, **place}}
        light = self.render("color", size=(16, 16), render={"caustics": True, "samples": 64, "bounces": 1},
                            camera={"position": [1, 2, 0], "look_at": [4, 2, 0]}, objects={**room, **globe},
                            lights={"l": {"type": "point", "intensity": 16, **place}})[..., 1]
        self.assertLess(np.median(abs(light / (0.75 / np.pi) - 1)), 0.05)
        self.assert_near(light.mean(), 0.75 / np.pi, 0.02)

    def test_a_moving_lens_does_not_flicker(self):
        def light(x):
            return self.floor_light(1, 50, render={"photons": 16384}, lights={"sun": DOWN},
                                    fields={"lens": {"type": "luneburg", "position": [x, 2, 0]}})

        inside = np.hypot(*centres(1, 50)) < 0.9
        self.assertLess(abs(light(0.003) / light(0) - 1)[inside].max(), 0.015)


class FogTest(OpticsTest):
    FOG = {"density": 0.1, "anisotropy": 0.5}

    def glow(self, degrees, samples):
        """Where the eye's ray meets the beam's axis, 2 m from its start and 3 m from the eye."""
        toward = np.array([np.cos(np.radians(degrees)), 0, np.sin(np.radians(degrees))])
        camera = {"type": "orthographic", "position": list(3 * toward), "height": 1e-4}
        return self.render("color", size=(2, 2), render={"samples": samples}, camera=camera, fog=self.FOG,
                           lights={"b": beam((-2, 0, 0), (1, 0, 0), 0.05, intensity=1000)}).mean()

    def test_a_beam_glows_by_its_chord(self):
        for degrees in 90, 30:
            phase = 0.75 / (4 * np.pi * (1.25 - np.cos(np.radians(degrees)))**1.5)
            for samples in 1, 5, 24:
                self.assert_near(self.glow(degrees, samples),
                                 1000 * 0.1 / np.sin(np.radians(degrees)) * 0.1 * phase * np.exp(-0.5), 0.03)

    def test_a_beam_seen_end_on(self):
        self.assert_near(self.glow(0, 1), 1000 * 5 * 0.1 * 0.75 / (4 * np.pi * 0.125) * np.exp(-0.5), 0.03)

    def test_a_caster_of_no_strength_leaves_the_fog_as_it_was(self):
        scene = {"camera": {"position": [0, 0, 6]}, "fog": {"density": 0.05, "distance": 12},
                 "render": {"caustics": True}}
        for light in DOWN, LAMP:
            plain = self.render("color", lights={"l": light}, **scene)
            bent = self.render("color", lights={"l": light}, fields={"f": {"type": "radial", "amplitude": 0}},
                               **scene)
            self.assertLess(np.percentile(abs(bent / plain - 1), 90), 0.02)

    def test_a_beam_is_seen_to_curve_through_a_fisheye(self):
        # Leaving the rim at 45 degrees, it follows a circle of radius sqrt 2 to the opposite point.
        camera = {"type": "orthographic", "position": [0, 0, 1e-1], "height": 2}
        picture = self.render("color", size=(1, 200), camera=camera, fog={"density": 0.01, "distance": 0.2},
                              fields={"f": {"type": "fisheye"}},
                              lights={"b": beam((-1.1, -0.1, 0), (1, 1, 0), 0.01)})[:, 0, 0]
        heights = 1 - (np.arange(200) + 0.5) / 100
        self.assertAlmostEqual(picture @ heights / picture.sum(), np.sqrt(2) - 1, delta=0.01)


class DispersionTest(OpticsTest):
    def test_a_white_beam_behind_glass_is_white_in_each_pixel(self):
        pane = {"shape": "box", "size": [9, 9, 0.01], "position": [0, 0, 2],
                "material": {"type": "glass", "ior": 1.01, "abbe": 60}}
        color = self.render("color", size=(16, 16), render={"samples": 64, "bounces": 0},
                            camera={"type": "orthographic", "position": [0, 0, 4], "height": 0.5},
                            objects={"pane": pane}, fog={"density": 0.05, "distance": 8},
                            lights={"b": beam((-2, 0, 0), (1, 0, 0), 0.5)})[..., :3]
        self.assertLess(np.median(np.ptp(color, axis=-1) / color.mean(axis=-1)), 0.5)

    def test_glass_stays_white_under_a_white_sky_and_fringes_an_edge(self):
        def ball(environment, **glass):
            return self.render("color", render={"samples": 1024, "specular_bounces": 64}, camera={"fov": 20},
                               environment=environment,
                               objects={"ball": {"shape": "sphere", "material": {**GLASS, **glass}}})

        np.testing.assert_allclose(ball({"color": 1}, abbe=10)[6:-6, 6:-6], 1, atol=2e-3)
        sky = {"type": "gradient", "zenith": 4, "horizon": 0, "ground": 0}
        self.assertEqual(np.ptp(ball(sky), axis=-1).max(), 0)
        red, _, blue = ball(sky, abbe=10)[20:28, 12:20].mean(axis=(0, 1))
        self.assertGreater(blue / red, 1.05)


class SameBitsTest(OpticsTest):
    def test_with_few_samples(self):
        self.assert_same_on_any_threads_crop_shard_cache_and_instruction_set(3)

    def test_where_neighbouring_pixels_share_a_search(self):
        self.assert_same_on_any_threads_crop_shard_cache_and_instruction_set(20)

    def assert_same_on_any_threads_crop_shard_cache_and_instruction_set(self, samples):
        self.write("scene.yaml", json.dumps({
            "camera": {"position": [0, 3, 7]},
            "render": {"size": [48, 40], "samples": samples, "caustics": True, "photons": 40000},
            "lights": {"sun": {**DOWN, "angle": 3},
                       "beam": beam((-3, 1, 0), (1, 0.2, 0), 0.05, intensity=50)},
            "fields": {**LUNEBURG, "haze": {"type": "radial", "amplitude": 0.1,
                                            "position": [1, 1, 0]}}, "fog": {"density": 0.03},
            "objects": {"floor": {"shape": "plane"},
                        "ball": {"shape": "sphere", "radius": 0.5, "position": [-1.5, 1.2, 0],
                                 "material": {**GLASS, "abbe": 30}}},
            "bakes": {"light": {"type": "irradiance", "size": [16, 16],
                                "bounds": {"min": [-2, -2], "max": [2, 2]}}},
            "outputs": [{"path": "p.exr", "precision": "float"}, {"path": "l.npy", "bake": "light"}]}))

        def files(*options):
            self.run_program("render", "scene.yaml", "-o", "out", *options)
            return self.files_in("out")

        expected = files("-j", 2)
        whole = self.read_image("out/p.exr", "R,G,B")
        for simd in self.instruction_sets():
            self.assertEqual(files("-j", 1, "--simd", simd), expected, simd)
        self.run_program("render", "scene.yaml", "--cache", "c", "--shard", "1/2")
        self.assertEqual(files("--cache", "c"), expected)
        files("--crop", "7,9,30,20")
        np.testing.assert_array_equal(self.read_image("out/p.exr", "R,G,B"), whole[9:29, 7:37])

    def test_photons_are_in_the_memory_estimate(self):
        self.write("scene.yaml",
                   json.dumps({"camera": {}, "render": {"size": [8, 8]}, "lights": {"sun": DOWN},
                               "fields": LUNEBURG}))
        self.run_program("check", "scene.yaml", "--max-memory", "100M")
        self.run_program("check", "scene.yaml", "--max-memory", "100M", "--set", "render.caustics=true",
                         code=2)
        self.run_program("check", "scene.yaml", "--max-memory", "500M", "--set", "render.caustics=true")
