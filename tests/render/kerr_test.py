"""Spinning black holes, against Bardeen's shadow and the redshift of circular orbits."""

import numpy as np
from scipy.optimize import brentq

from support.renders import RenderTest, facing


def shadow_edges(a, degrees):
    """Along the picture's middle row, from the spherical orbits of light: to the left, and to the right."""
    sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))

    def momentum(r):
        return -(r**3 - 3 * r * r + a * a * r + a * a) / (a * (r - 1))

    def height2(r):
        carter = -r**3 * (r**3 - 6 * r * r + 9 * r - 4 * a * a) / (a * (r - 1))**2
        return carter + (a * cos)**2 - (momentum(r) * cos / sin)**2

    return [-momentum(brentq(height2, end, 2.7)) / sin for end in (1.01, 4.5)]


def scene_radius(r, a):
    return (r - 1 + np.sqrt(r * r - 2 * r + a * a)) / 2


def hole(spin):
    return {"hole": {"type": "kerr", "mass": 1, "spin": spin, "outer_radius": 1e4}}


def disk(radius, **material):
    return {"disk": {"shape": "disk", "radius": radius,
                     "material": {"type": "emissive", "orbits": "hole", **material}}}


class KerrTest(RenderTest):
    def test_the_shadow_has_bardeens_edges_with_the_approaching_side_on_the_left(self):
        for spin in 0.5, 0.9, 0.998:
            for degrees in 90, 60:
                eye = 2e4 * np.array([0, np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
                status = self.render("status", size=(8000, 1), camera=facing(eye, 0.002), fields=hole(spin),
                                     render={"max_distance": 1e5, "tolerance": 1e-4})
                dark = np.flatnonzero(status[0] == 2)
                np.testing.assert_allclose(np.array([dark[0], dark[-1] + 1]) * 0.002 - 8,
                                           shadow_edges(spin, degrees), atol=5e-3)

    def test_without_spin_it_is_schwarzschilds(self):
        kerr, plain = (self.render("direction", camera={"position": [0, 5, 40]},
                                   fields={"f": {"type": kind, "mass": 1, "rotation": [20, 0, 30]}})
                       for kind in ("kerr", "schwarzschild"))
        self.assertLess(np.percentile(abs(kerr - plain), 80), 1e-4)

    def test_the_spin_turns_with_the_field(self):
        def status(spin, **placement):
            return self.render("status", camera={"position": [0, 0, 30]},
                               fields={"f": {"type": "kerr", "mass": 1, "spin": spin, **placement}})

        np.testing.assert_array_equal(status(0.9, rotation=[0, 0, 90]), np.rot90(status(0.9)))
        np.testing.assert_array_equal(status(-0.9), status(0.9)[:, ::-1])

    def test_a_disk_seen_face_on_is_shifted_by_its_clock(self):
        for spin, innermost in (0, 6), (0.5, 4.233003), (0.9, 2.320883), (0.998, 1.236971):
            g, position, color = self.render("redshift", "position", "color", size=(64, 64),
                                             camera=facing((0, 2e4, 0), 16, (0, 0, 1)),
                                             fields=hole(spin), objects=disk(20),
                                             render={"max_distance": 1e5})
            q = np.linalg.norm(position, axis=-1)
            seen = q > scene_radius(innermost, spin)
            r = q[seen] + 1 + (1 - spin**2) / (4 * q[seen])
            np.testing.assert_allclose(g[seen], np.sqrt(1 - 3 / r + 2 * spin / r**1.5) / (1 + spin / r**1.5),
                                       atol=1e-3)
            np.testing.assert_allclose(color[q > 0, 0], g[q > 0]**4, rtol=1e-4, atol=1e-9)
            np.testing.assert_array_equal(g[q == 0], 1)
            self.assertLess(g[q > 0].max(), 1)

    def test_seen_edge_on_it_is_bluest_where_light_leaves_along_its_orbit(self):
        for spin, extremes in (0, [0.471405, 1.414214]), (0.9, [0.493038, 1.352162]), (0.998,
                                                                                       [0.494612, 1.347858]):
            ring = {"shape": "cylinder", "radius": scene_radius(6, spin), "height": 0.01,
                    "material": {"type": "emissive", "orbits": "hole"}}
            g, ids = self.render("redshift", "id", size=(8000, 1), camera=facing((0, 0, 2e4), 0.002),
                                 fields=hole(spin),
                                 objects={"ring": ring}, render={"max_distance": 1e5, "tolerance": 1e-4})
            seen = g[ids > 0]
            np.testing.assert_allclose([seen[-1], seen[0]], extremes, rtol=1e-3)

    def test_a_black_bodys_temperature_is_shifted_too(self):
        scene = {"size": (1, 1), "camera": {"position": [-8, 0.3, 60], "look_at": [-8, 0, 0]},
                 "fields": hole(0.9)}
        for color in {"kelvin": 4000}, {"checker": [{"kelvin": 4000}] * 2}:
            g, seen = self.render("redshift", "color", objects=disk(20, color=color, intensity=2), **scene)
            expected = self.render("color", size=(1, 1), environment={"color": {"kelvin": 4000 * g.item()}})
            self.assertGreater(g.item(), 1.05)
            np.testing.assert_allclose(seen, 2 * g.item()**4 * expected, rtol=2e-3)

    def test_the_cache_knows_which_hole_a_disk_orbits(self):
        holes = hole(0)["hole"], {"type": "kerr", "mass": 0.3, "outer_radius": 5, "position": [0, 0, -200]}
        disk = {"shape": "disk", "inner_radius": 6, "radius": 16,
                "material": {"type": "emissive", "orbits": "a"}}
        first, second = (self.render("color", options=["--cache", "c"], camera={"position": [0, 4, 42]},
                                     fields=dict(zip(names, holes)), objects={"disk": disk})
                         for names in ("ab", "ba"))
        self.assertGreater(abs(first - second).max(), 0.1)

    def test_orbits_must_name_a_black_hole(self):
        for fields, cause in ("{hale: {type: kerr, mass: 1}}",
                              "no field named 'hole'.*hale"), ("{hole: {type: luneburg}}",
                                                               "needs a black hole"):
            self.write("s.yaml", "objects: {d: {shape: disk, material: {type: emissive, orbits: hole}}}\n"
                       f"fields: {fields}")
            self.assertRegex(self.run_program("check", "s.yaml", code=2).stderr, f"s.yaml:1:.*{cause}")
