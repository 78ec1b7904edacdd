"""Rays among triangles: none is lost, and smooth normals neither make nor lose light."""

import itertools

import numpy as np

from support.meshes import ball_faces, cube_faces, obj
from support.renders import RenderTest, facing

PLACEMENTS = [{}, {"position": [5000, -3000, 4000]}, {"scale": [-1, 1, 1]},
              {"scale": [0.25, -3, 8], "rotation": [20, 30, 40], "position": [5000, 0, 0]}]
HIT = 0


def mesh(path, **settings):
    return {"shape": "mesh", "path": path, **settings}


def inside(placement, **camera):
    x, y, z = placement.get("position", [0, 0, 0])
    return {"position": [x, y, z], "look_at": [x, y, z - 1], **camera}


def swirl(placement):
    """Fields off the centre that reach through the walls."""
    at = np.array(placement.get("position", [0, 0, 0]))
    return {"pull": {"type": "radial", "position": (at + [0.1, 0.3, -0.2]).tolist(), "outer_radius": 3,
                     "amplitude": 0.8, "invert": True},
            "lens": {"type": "luneburg", "position": (at + [-0.4, 0, 0.5]).tolist(), "radius": 0.9}}


class MeshRaysTest(RenderTest):
    def setUp(self):
        super().setUp()
        self.write("cube.obj", obj(cube_faces(16)))
        self.write("ball.obj", obj(ball_faces(6), smooth=True))

    def test_rays_through_vertices_and_edges_all_hit(self):
        # Pixel centres lie at multiples of 1/16 on the far face: on its vertices, edges and diagonals.
        across = np.arange(-16, 17) / 16
        fov = 2 * np.degrees(np.arctan(33 / 32))
        for placement in PLACEMENTS[:3]:
            with self.subTest(placement):
                depth = self.render("depth", size=(33, 33), camera=inside(placement, fov=fov),
                                    objects={"room": mesh("cube.obj", **placement)})
                np.testing.assert_allclose(depth, np.sqrt(1 + across**2 + across[:, None]**2), rtol=1e-6)

    def test_parallel_rays_along_edges_all_hit(self):
        depth = self.render("depth", size=(31, 31), camera=facing([0, 0, 5000], 31 / 16),
                            objects={"cube": mesh("cube.obj")})
        np.testing.assert_array_equal(depth, 4999)

    def test_no_light_enters_a_closed_mesh(self):
        for placement in PLACEMENTS:
            for path, fields in itertools.product(["cube.obj", "ball.obj"], [{}, swirl(placement)]):
                with self.subTest(path=path, curved=bool(fields), **placement):
                    color, status = self.render(
                        "color", "status", size=(64, 32), render={"samples": 2, "bounces": 4},
                        camera=inside(placement, type="equirect"), environment={"color": 1}, fields=fields,
                        lights={"sun": {"type": "sun", "direction": [1, -1, 0]}},
                        objects={"room": mesh(path, **placement)})
                    np.testing.assert_array_equal(status, HIT)
                    np.testing.assert_array_equal(color, 0)

    def test_bent_rays_meet_a_meshed_box_where_they_meet_a_box(self):
        self.write("plain.obj", obj(cube_faces(1)))
        for placement in PLACEMENTS:
            view = {"size": (96, 48), "camera": inside(placement, type="equirect"),
                    "fields": swirl(placement)}
            box = self.render("depth", "normal", **view,
                              objects={"room": {"shape": "box", "size": [2, 2, 2], **placement}})
            for path in "plain.obj", "cube.obj":
                with self.subTest(path=path, **placement):
                    meshed = self.render("depth", "normal", objects={"room": mesh(path, **placement)}, **view)
                    np.testing.assert_allclose(meshed[0], box[0], rtol=1e-6)
                    np.testing.assert_allclose(meshed[1], box[1], atol=1e-6)

    def test_bent_rays_find_specks_spread_through_empty_bounds(self):
        places = np.random.default_rng(1).integers(-64, 64, (60, 3)) / 32
        self.write("specks.obj", obj(np.concatenate([cube_faces(1) / 32 + place for place in places])))
        boxes = {f"b{i}": {"shape": "box", "size": [1 / 16] * 3, "position": place.tolist()}
                 for i, place in enumerate(places)}
        view = {"size": (192, 192), "fields": swirl({})}
        expected = self.render("depth", objects=boxes, **view)
        self.assertGreater(np.sum(expected < 100), 300)
        found = self.render("depth", objects={"all": mesh("specks.obj")}, **view)
        np.testing.assert_allclose(found, expected, rtol=1e-6)

    def test_bytes_depend_on_neither_the_cpu_nor_the_threads(self):
        objects = {"room": mesh("cube.obj", scale=6), "twin": mesh("cube.obj", scale=6),
                   "ball": mesh("ball.obj", material={"type": "glass"}, rotation=[10, 20, 30])}
        files = set()
        for threads, simd in enumerate(self.instruction_sets(), start=1):
            self.render("color", "depth", "normal", "id", size=(48, 48), render={"samples": 2},
                        objects=objects, fields=swirl({}), options=["--simd", simd, "-j", threads],
                        lights={"bulb": {"type": "point", "position": [2, 3, 4], "intensity": 30}})
            files.add(self.read("out.exr"))
        self.assertEqual(len(files), 1)

    def test_normals_point_outward_and_follow_a_stretch(self):
        self.write("fine.obj", obj(ball_faces(24), smooth=True))
        scale = np.array([-2, 1, 0.5])
        position, normal, status = self.render("position", "normal", "status", camera=facing([0, 0, 5], 3),
                                               objects={"ball": mesh("fine.obj", scale=scale.tolist())})
        self.assertGreater(np.mean(status == HIT), 0.5)
        expected = position[status == HIT] / scale**2
        expected /= np.linalg.norm(expected, axis=-1, keepdims=True)
        np.testing.assert_allclose(normal[status == HIT], expected, atol=1e-4)

    def test_smooth_normals_shade_as_a_sphere(self):
        color, position = self.render("color", "position", camera=facing([0, 0, 5], 1.2),
                                      lights={"sun": {"type": "sun", "direction": [0, 0, -1]}},
                                      objects={"ball": mesh("ball.obj")}, render={"bounces": 0})
        # Each corner's normal is its position, so a blend of normals points along the position too.
        cosine = position[..., 2] / np.linalg.norm(position, axis=-1)
        np.testing.assert_allclose(color[..., 0], 0.8 / np.pi * cosine, rtol=1e-5, equal_nan=False)

    def test_a_white_furnace_stays_white_under_smooth_normals(self):
        self.write("coarse.obj", obj(ball_faces(2), smooth=True))
        for material, least, most in [({"color": 1}, 1, 1), ({"type": "glass"}, 0.999, 1),
                                      ({"type": "pbr", "color": 1}, 0.98, 1.005)]:
            with self.subTest(material):
                color, status = self.render("color", "status", camera=facing([1, 2, 5], 2),
                                            render={"samples": 16, "bounces": 32, "specular_bounces": 200},
                                            objects={"ball": mesh("coarse.obj", material=material)},
                                            environment={"color": 1})
                self.assertGreater(np.mean(status == HIT), 0.5)
                self.assertGreater(color.mean(), least - 1e-4)
                self.assertLess(color.mean(), most + 1e-4)
