"""`type: distance`: against brute force, with open meshes, many objects, `fit` and `regions`."""

import numpy as np

from support.bakes import BakeTest, centres, cube, speed
from support.meshes import ball_faces, cube_faces, obj
from support.pictures import png


def distance(**settings):
    return {"type": "distance", **settings}


def triangles_of(quads):
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def dot(a, b):
    return np.sum(a * b, axis=-1)


def winding_numbers(triangles, points):
    a, b, c = (triangles[:, i] - points[..., None, :] for i in range(3))
    la, lb, lc = speed(a), speed(b), speed(c)
    below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb
    return np.arctan2(dot(a, np.cross(b, c)), below).sum(axis=-1) / (2 * np.pi)


def unsigned_distances(triangles, points):
    starts, edges = points[..., None, None, :] - triangles, np.roll(triangles, -1, axis=1) - triangles
    along = np.clip(dot(starts, edges) / dot(edges, edges), 0, 1)
    to_edges = speed(starts - along[..., None] * edges).min(axis=-1)
    normals = np.cross(edges[:, 0], edges[:, 1])
    is_over = np.all(dot(np.cross(edges, starts), normals[:, None]) > 0, axis=-1)
    to_planes = np.abs(dot(starts[..., 0, :], normals)) / np.maximum(speed(normals), 1e-300)
    return np.where(is_over, to_planes, to_edges).min(axis=-1)


def box_distances(middles, half, points):
    return speed(np.maximum(np.abs(points[..., None, :] - middles) - half, 0)).min(axis=-1)


class MeshTest(BakeTest):
    def scene_of(self, faces, grid, **placement):
        body = {"shape": "mesh", "path": self.write("body.obj", obj(faces)), **placement}
        return {"d": distance(objects=["body"], **grid)}, {"body": body}

    def measure(self, faces, grid, **placement):
        bakes, objects = self.scene_of(faces, grid, **placement)
        return self.bake(bakes, objects=objects)[0]

    def test_slivers_and_far_points_get_the_nearest_triangle(self):
        random = np.random.default_rng(8)
        triangles = random.normal(size=(150, 3, 3))
        triangles[50:] = triangles[50:, :1] + 0.1 * triangles[50:]
        triangles[:25, 2] = triangles[:25, 1] + 1e-6 * random.normal(size=(25, 3))
        triangles[25:50, 2] = (triangles[25:50, 0] + triangles[25:50, 1]) / 2
        triangles = triangles.astype(np.float32).astype(float)
        for side in 4, 4000:
            grid = cube(3, 13, side)
            expected = unsigned_distances(triangles * [2, -1, 0.5], centres(grid))
            np.testing.assert_allclose(np.abs(self.measure(triangles, grid, scale=[2, -1, 0.5])), expected,
                                       rtol=1e-7, atol=1e-8)

    def head(self):
        """Open at the neck, with two eyes that are open behind, and an open mouth within."""
        ball = ball_faces(5)
        middles = ball.mean(axis=1)
        eye, mouth = 0.4 * ball[middles[:, 2] > -0.3], 0.45 * ball[middles[:, 0] > 0]
        return triangles_of(np.concatenate([ball[middles[:, 1] > -0.8], eye + [0.4, 0.3, 0.65],
                                            eye + [-0.4, 0.3, 0.65], mouth + [0, -0.1, 0]]))

    def test_open_overlapping_parts_have_no_pockets(self):
        grid, head = cube(3, 18, 2.4), self.head()
        numbers = winding_numbers(head, centres(grid))
        clear = np.abs(numbers - 0.5) > 0.02
        careless = head.copy()
        careless[::5] = careless[::5, ::-1]
        for name, faces in {"as made": head, "inside out": head[:, ::-1], "mixed": careless}.items():
            with self.subTest(name):
                is_inside = self.measure(faces, grid) < 0
                np.testing.assert_array_equal(is_inside[clear], numbers[clear] > 0.5)
                self.assertTrue(is_inside[speed(centres(grid) - [0, 0.2, 0]) < 0.6].all())

    def test_a_tilted_sheet_has_no_inside_and_a_hollow_ball_keeps_its_hollow(self):
        grid = cube(3, 20, 2.2)
        sheet = cube_faces(12)[:144] @ [[0, 0, 0], [30, 20, 0], [0, 10, 30]]
        self.assertGreaterEqual(self.measure(sheet, grid).min(), 0)
        hollow = np.concatenate([ball_faces(12), 0.5 * ball_faces(12)[:, ::-1]])
        expected = np.abs(speed(centres(grid)) - 0.75) - 0.25
        np.testing.assert_allclose(self.measure(hollow, grid), expected, atol=0.01)

    @staticmethod
    def height(x, z):
        return 0.15 * np.sin(5 * x + 0.3) * np.cos(4 * z)

    def terrain(self):
        x, z = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2, indexing="ij")
        p = np.stack([x, self.height(x, z), z], axis=-1)
        return np.stack([p[:-1, :-1], p[:-1, 1:], p[1:, 1:], p[1:, :-1]], axis=2).reshape(-1, 4, 3)

    def test_terrain_is_solid_under_its_valleys_and_not_in_them(self):
        grid = {"size": [20, 10, 20], "bounds": {"min": [-1, -0.15, -1], "max": [1, 0.15, 1]}}
        x, y, z = np.moveaxis(centres(grid), -1, 0)
        depth = self.height(x, z) - y
        clear = np.abs(depth) > 0.005
        for faces in self.terrain(), self.terrain()[:, ::-1]:
            np.testing.assert_array_equal(self.measure(faces, grid)[clear] < 0, depth[clear] > 0)

    def test_a_2d_grid_is_inside_a_house_that_stands_on_it_with_no_floor(self):
        faces, grid = cube_faces(6), cube(2, 16, 4)
        house = faces[faces[..., 1].max(axis=1) > -1] + [0, 1, 0]
        for placement in {}, {"scale": [1, 0.37, 1]}, {"scale": [1, 3.1, 1], "rotation": [0, 90, 0]}:
            np.testing.assert_array_equal(self.measure(house, grid, **placement) < 0,
                                          np.abs(centres(grid)).max(axis=-1) < 1)

    def test_is_the_same_everywhere(self):
        for faces in self.head(), ball_faces(9), self.terrain():
            bakes, objects = self.scene_of(faces, cube(3, 27, 2.6), rotation=[10, 20, 30],
                                           scale=[1, 0.7, 1.2])
            self.assert_same_everywhere(bakes, objects=objects)


class ObjectsTest(BakeTest):
    def test_many_objects_give_the_least_of_their_own_distances(self):
        random = np.random.default_rng(9)
        shapes = [{"shape": "sphere"}, {"shape": "box"}, {"shape": "cylinder"}, {"shape": "disk"},
                  {"shape": "mesh", "path": self.write("cube.obj", obj(cube_faces(2)))}]
        objects = {f"o{i}": {**shapes[i % 5], "position": random.uniform(-5, 5, 3).tolist(),
                             "rotation": random.uniform(0, 360, 3).tolist(),
                             "scale": (random.uniform(0.3, 1.5, 3 if i % 2 else 1) * [1, 1, 1]).tolist()}
                   for i in range(60)}
        objects["ground"] = {"shape": "plane", "position": [0, -4, 0]}
        for grid in cube(3, 21, 12), cube(2, 70, 12):
            bakes = [distance(objects=names, **grid) for names in [list(objects), *objects]]
            whole, *each = self.bake_each(*bakes, objects=objects)
            np.testing.assert_array_equal(whole, np.min(each, axis=0))

    def fitted(self, objects, **settings):
        """The size and the bounds, as an EXR records them."""
        scene = self.write_scene({"d": distance(objects=list(objects), **settings)},
                                 [{"path": "d.exr", "bake": "d"}], objects=objects)
        self.assertNotIn("warning", self.run_program("bake", scene).stderr)
        info = self.run_json("info", "d.exr")["files"][0]
        return info["size"], np.array([info["bounds"]["min"], info["bounds"]["max"]])

    def test_fit_gives_square_cells_and_a_margin(self):
        box = {"box": {"shape": "box", "size": [3, 1.05, 2], "position": [10, 0, -5]}}
        for settings, size, half in [({"size": 34}, [34, 15, 24], [1.7, 0.75, 1.2]),
                                     ({"size": [24, 24, 24]}, [24, 24, 24], [1.8] * 3),
                                     ({"size": [34, 14]}, [34, 14], [3.4, 1.4]),
                                     ({"size": 34, "plane": "xz"}, [34, 24], [1.7, 1.2])]:
            with self.subTest(settings):
                found, bounds = self.fitted(box, fit=2, **settings)
                middle = np.array([10, 0, -5] if len(size) == 3 else [10, -5])
                self.assertEqual(found, size)
                np.testing.assert_allclose(bounds, [middle - half, middle + half], atol=1e-6)

    def test_fit_is_tight_round_what_is_turned(self):
        mesh = self.write("ball.obj", obj(ball_faces(16)))
        for shape in {"shape": "sphere"}, {"shape": "mesh", "path": mesh}:
            _, bounds = self.fitted({"ball": {**shape, "rotation": [30, 45, 10]}}, fit=0, size=[8, 8, 8])
            np.testing.assert_allclose(bounds, [[-1] * 3, [1] * 3], atol=3e-3)

    def test_what_cannot_be_fitted_is_refused_and_no_bounds_are_a_warning(self):
        objects = {"ball": {"shape": "sphere"}, "ground": {"shape": "plane"}}
        for settings, code, said in [
                ({"size": [8, 8, 8]}, 0, "'fit: 2'"), ({"size": 8}, 2, "2 or 3 numbers"),
                ({"size": 8, "fit": 4}, 2, "leaves no cells"), ({"size": 2000, "fit": 0}, 2, "limit of 2^31"),
                ({"size": 8, "fit": 1, "objects": ["ground"]}, 2, "endless plane"),
                ({**cube(3, 8, 1), "fit": 1}, 2, "not both"), ({"fit": 1}, 2, "'size' is required"),
                ({"size": [8, 8], "regions": [{"position": [1, 1]}]}, 2, "not both")]:
            scene = self.write_scene({"d": distance(**{"objects": ["ball"], **settings})}, objects=objects)
            self.assertIn(said, self.run_program("check", scene, code=code).stderr)


class RegionsTest(BakeTest):
    def test_is_the_distance_to_the_cells_boxes(self):
        random = np.random.default_rng(10)
        cases = [([31, 22], [31, 22], 0.03), ([31, 22], [3, 9], 0.9), ([9, 8, 7], [9, 4, 14], 0.1)]
        for size, top, share in cases:
            with self.subTest(size=size, top=top):
                grid = {"size": size, "bounds": {"min": [0] * len(size), "max": top}}
                marks, points = random.random(size) < share, centres(grid)
                if len(size) == 2:
                    mask = png(marks.T[..., None].astype(np.uint8) * 255)
                    regions = [{"image": self.write("mask.png", mask)}]
                else:
                    regions = [{"position": point.tolist()} for point in points[marks]]
                half = np.divide(top, size) / 2
                inward, outward = (box_distances(points[cells], half, points) for cells in (~marks, marks))
                [found] = self.bake_each(distance(regions=regions, **grid))
                np.testing.assert_allclose(found, outward - inward, rtol=1e-6)

    def test_with_no_edge_it_is_finite_and_warns(self):
        for region, value in ({"position": [9, 9]}, 5), ({"position": [1, 1], "radius": 9}, -5):
            scene = self.write_scene({"d": distance(size=[3, 4], regions=[region])},
                                     [{"path": "d.npy", "bake": "d"}])
            self.assertIn("no edge", self.run_program("bake", scene).stderr)
            np.testing.assert_array_equal(self.load("d.npy", 2), value)
