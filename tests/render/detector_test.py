"""Beams and the detector, against the closed forms of geometrical optics."""

import numpy as np

from support.optics import DOWN, GLASS, MIRROR, OpticsTest, beam, centres

LUNEBURG = {"lens": {"type": "luneburg", "position": [0, 2, 0]}}


def slab_transmittance(degrees, n=1.5):
    """With all orders of reflection, for light that is unpolarised at each face."""
    cos_in = np.cos(np.radians(degrees))
    cos_out = np.sqrt(1 - (1 - cos_in**2) / n**2)
    s, p = (cos_in - n * cos_out) / (cos_in + n * cos_out), (n * cos_in - cos_out) / (n * cos_in + cos_out)
    r = (s**2 + p**2) / 2
    return (1 - r) / (1 + r)


class BeamTest(OpticsTest):
    def test_a_straight_beam_has_its_flux_centroid_and_radius(self):
        light, spot = self.detect(1, 64, lights={"b": beam((0.2, 3, -0.1), (0, -1, 0), 0.5, intensity=2,
                                                           color=[3, 0, 0])})
        self.assert_near(spot["flux"], 2 * np.pi * 0.25, 1e-4)
        np.testing.assert_allclose(spot["centroid"], [0.2, -0.1], atol=1e-5)
        self.assert_near(spot["rms_radius"], 0.5 / np.sqrt(2), 1e-3)
        x, z = centres(1, 64)
        self.assert_matches(light[..., 0], 6, np.hypot(x - 0.2, z + 0.1) < 0.45)
        self.assertEqual(light[np.hypot(x - 0.2, z + 0.1) > 0.55].max(), 0)

    def test_a_beam_spreads_by_its_divergence_and_is_dimmed_by_fog(self):
        _, spot = self.detect(1, lights={"b": beam((0, 3, 0), (0, -1, 0), 0.1, divergence=4)},
                              fog={"density": 0.2})
        self.assert_near(spot["rms_radius"], (0.1 + 3 * np.tan(np.radians(2))) / np.sqrt(2), 1e-3)
        self.assert_near(spot["flux"], np.pi * 0.01 * np.exp(-0.6), 1e-3)

    def test_a_slab_passes_all_orders_whatever_its_switches_say(self):
        slab = {"shape": "box", "size": [40, 0.1, 40], "position": [0, 0.5, 0], "material": GLASS,
                "shadow": False, "caustics": False}
        for degrees in 0, 60:
            direction = np.sin(np.radians(degrees)), -np.cos(np.radians(degrees)), 0
            _, spot = self.detect(9, objects={"slab": slab}, lights={"b": beam((0, 1, 0), direction, 0.1)})
            self.assert_near(spot["flux"], np.pi * 0.01 * slab_transmittance(degrees), 2e-3)

    def test_a_ball_focuses_and_reflects_as_fresnel_says(self):
        ball = {"ball": {"shape": "sphere", "position": [0, 3, 0], "material": GLASS}}
        lights = {"b": beam((0, 5, 0), (0, -1, 0), 1)}
        light, _ = self.detect(0.02, objects=ball, lights=lights, render={"specular_bounces": 2})
        self.assert_near(light.mean(), 0.9216, 0.01)

        def flux(bounces):
            # Two wide planes, one above the beam and one below the ball, catch all that leaves.
            return sum(self.detect(1e5, detector={"at": at}, objects=ball, lights=lights,
                                   render={"specular_bounces": bounces, "max_distance": 1e6})[1]["flux"]
                       for at in (0, 6)) / np.pi

        self.assert_near(flux(1), 0.091778, 5e-3)
        self.assert_near(flux(2), 0.091778 + 0.835544, 5e-3)
        self.assert_near(flux(12), 1, 5e-3)

    def test_rods_focus_where_their_profiles_say(self):
        def rms(at, width, **rod):
            return self.detect(2, detector={"plane": "xy", "at": at},
                               fields={"rod": {"type": "rod", "g": 0.4, "n0": 1.6, **rod}},
                               lights={"b": beam((0, 0, -9), (0, 0, 1), width)})[1]["rms_radius"]

        self.assertLess(rms(np.pi / 0.8 - 3, 0.9, profile="sech", radius=1, length=6), 1e-4)
        self.assert_near(rms(0.9 + 1.781504, 0.5, radius=0.9, length=1.8), 0.010073, 5e-3)

    def test_a_point_mass_magnifies_by_its_two_images(self):
        light, _ = self.detect(1.2, 96, lights={"b": beam((0, 200, 0), (0, -1, 0), 3)},
                               fields={"m": {"type": "schwarzschild", "mass": 1e-3, "outer_radius": 200,
                                             "position": [0, 100, 0]}})
        rho = np.hypot(*centres(1.2, 96))
        u = rho / np.sqrt(4e-3 * 100)
        self.assert_matches(light[..., 0], (u * u + 2) / (u * np.sqrt(u * u + 4)), rho > 0.15)

    def test_a_prism_deviates_each_wavelength_by_cauchys_law(self):
        top, half = np.sqrt(3) / 2, 0.5
        corners = [(x, y, z) for z in (-1, 1) for x, y in ((-half, 0), (half, 0), (0, top))]
        self.write("prism.obj", "".join("v {} {} {}\n".format(*corner) for corner in corners)
                   + "f 1 3 2\nf 4 5 6\nf 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6\n")
        prism = {"shape": "mesh", "path": "prism.obj",
                 "material": {"type": "glass", "ior": 1.5168, "abbe": 64.17}}

        for wavelength, degrees in (486.1327, 39.14281), (587.5618, 38.64670), (656.2725, 38.43383):
            x = self.detect(20, detector={"at": top / 2 - 100, "bounds": {"min": [200, -1], "max": [400, 1]}},
                            objects={"p": prism},
                            render={"specular_bounces": 2},
                            lights={"b": self.into_prism(degrees, top,
                                                         wavelength=wavelength)})[1]["centroid"][0]
            self.assertAlmostEqual(2 * np.degrees(np.arctan2(100, x - 0.25)), degrees, delta=2e-3)

        light, _ = self.detect(20, 200, detector={"at": top / 2 - 100,
                                                  "bounds": {"min": [260, -1], "max": [300, 1]}},
                               objects={"p": prism},
                               render={"specular_bounces": 2}, lights={"b": self.into_prism(38.6467, top)})
        spectrum = light.sum(axis=0)
        np.testing.assert_allclose(spectrum.sum(axis=0), spectrum.sum() / 3, rtol=0.01)
        red, green, blue = spectrum.argmax(axis=0)
        self.assertTrue(blue < green < red)

    @staticmethod
    def into_prism(degrees, top, **keys):
        """At least deviation the ray is level inside, and leaves as it came."""
        way = np.array([np.cos(np.radians(degrees / 2)), np.sin(np.radians(degrees / 2)), 0])
        return beam(np.array([-0.25, top / 2, 0]) - way, way, 0.01, **keys)


class DetectorTest(OpticsTest):
    def test_a_luneburg_lens_in_the_sun(self):
        light, spot = self.detect(2, 128, lights={"sun": DOWN}, fields=LUNEBURG)
        rho = np.hypot(*centres(2, 128))
        self.assert_matches(light[..., 0], 1 / (1 + rho**2)**2 + (rho > 1), abs(rho - 1) > 0.03)
        # A square of half side 2 takes this of a flux of pi.
        self.assert_near(spot["flux"], 4 * 2 / np.sqrt(5) * np.arctan(2 / np.sqrt(5)), 2e-3)
        self.assert_near(self.detect(1e3, lights={"sun": DOWN}, fields=LUNEBURG)[1]["flux"], np.pi, 5e-3)

    def test_it_takes_light_from_either_side_and_a_floor_in_it_casts_no_shadow(self):
        lights = {"sun": {"type": "sun", "direction": [3, -4, 0]},
                  "lamp": {"type": "point", "position": [0, -2, 0]}}
        light, spot = self.detect(1, 32, lights=lights,
                                  objects={"floor": {"shape": "plane"}, "rug": {"shape": "disk"}})
        np.testing.assert_allclose(light[..., 0], 0.8 + 2 / (4 + np.hypot(*centres(1, 32))**2)**1.5,
                                   rtol=1e-3)
        self.assertEqual(spot["flux"], 0)
        plain = self.detect(2, lights={"sun": DOWN}, fields=LUNEBURG)[1]["flux"]
        covered = self.detect(2, lights={"sun": DOWN}, fields=LUNEBURG,
                              objects={"floor": {"shape": "plane"}, "rug": {"shape": "disk"}})
        self.assert_near(covered[1]["flux"], plain, 1e-5)

    def test_it_counts_light_on_its_way_to_a_mirror_and_back(self):
        mirror = {"shape": "plane", "size": [4, 4], "position": [0, -1, 0],
                  "material": {**MIRROR, "color": 0.5}}
        light, _ = self.detect(1, 16, lights={"sun": DOWN}, objects={"mirror": mirror})
        np.testing.assert_allclose(light, 1.5, rtol=5e-3)

    def test_a_plane_through_a_caster_of_no_strength_shows_no_ring(self):
        fields = {"a": {"type": "radial", "amplitude": 0},
                  "b": {"type": "radial", "amplitude": 0, "shape": "box", "outer_radius": 0.2,
                        "position": [1, 0.3, 0]}}
        light, _ = self.detect(2, 100, lights={"sun": {"type": "sun", "direction": [0.6, -0.8, 0]}},
                               fields=fields)
        self.assertLess(np.percentile(abs(light / 0.8 - 1), 99), 0.01)

    def test_a_lamp_on_a_lens_rim_gives_a_parallel_beam(self):
        light, _ = self.detect(0.6, 32, lights={"l": {"type": "point", "position": [0, 3.0001, 0]}},
                               fields=LUNEBURG)
        self.assert_matches(light[..., 0], 1 / np.sqrt(1 - np.hypot(*centres(0.6, 32))**2))

    def test_a_tile_keeps_all_light(self):
        bounds = {"min": [-1, 0.8, -1], "max": [1, 1.2, 1]}
        bakes = {"waves": {"type": "noise", "size": [48, 4, 48], "bounds": bounds, "tile": True,
                           "frequency": 1.5, "octaves": 1}}
        water = {"type": "grid", "bake": "waves", "strength": 0.06, "caustics": True}
        light, _ = self.detect(1, 64, detector={"tile": True}, lights={"sun": DOWN}, bakes=bakes,
                               fields={"water": water})
        light = light[..., 0]
        self.assert_near(light.mean(), 1, 2e-3)
        self.assertGreater(light.std(), 0.1)
        _, spot = self.detect(1, detector={"tile": True}, lights={"b": beam((2.5, 1, 0), (0, -1, 0), 0.1)})
        np.testing.assert_allclose(spot["centroid"], [0.5, 0], atol=1e-5)

    def test_a_tile_of_waves_is_lit_as_the_middle_of_many_is(self):
        def layer(half):
            return {"size": [32 * half, 1, 32 * half],
                    "bounds": {"min": [-half, 0.9, -half], "max": [half, 1.1, half]}}

        bakes = {"one": {"type": "noise", **layer(1), "tile": True, "frequency": 1.5, "octaves": 1},
                 "many": {"type": "math", "expr": "one", **layer(3)}}
        for direction in [0, -1, 0], [0.6, -1, 0.3]:
            water = {"type": "grid", "strength": 0.1, "caustics": True}
            tile, middle = (self.detect(1, 32, detector={"tile": bake == "one"}, bakes=bakes,
                                        lights={"sun": {"type": "sun", "direction": direction}},
                                        fields={"water": {**water, "bake": bake}})[0] for bake in bakes)
            self.assertGreater(tile.std(), 0.1)
            self.assert_matches(tile, middle)

    def test_a_floor_may_wear_its_own_light_and_the_cache_follows_the_lights(self):
        floor = {"floor": {"shape": "plane", "material": {"color": {"bake": "light"}}}}
        for intensity in 1, 2:
            light, _ = self.detect(1, objects=floor, lights={"sun": {**DOWN, "intensity": intensity}},
                                   options=("--cache", "c"))
            np.testing.assert_allclose(light, intensity, rtol=1e-5)

    def test_a_detector_is_flat(self):
        self.write("s.yaml", "bakes: {d: {type: irradiance, size: [4, 4, 4]}}")
        self.assertRegex(self.run_program("bake", "s.yaml", code=2).stderr, r"s.yaml:1.*2D")
