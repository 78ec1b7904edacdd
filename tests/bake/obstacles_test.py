"""`type: curl` round obstacles."""

import itertools

import numpy as np

from support.bakes import BakeTest, centres, cube, curl, divergence, interior, rms, speed

BALL = {"shape": "sphere", "radius": 0.8}
CRATE = {"shape": "box", "size": [1.5, 1, 1.2], "rotation": [20, 30, 10]}
POST = {"shape": "cylinder", "radius": 0.4, "height": 2}
GROUND = {"shape": "plane", "position": [0, -0.615, 0]}
SLOPE = {"shape": "plane", "position": [0, -1, 0], "rotation": [0, 0, 25]}
SCENES = {
    "ball": [BALL],
    "egg": [{**BALL, "scale": [1.5, 0.7, 1], "rotation": [0, 0, 30]}],
    "crate": [CRATE],
    "slope": [SLOPE],
    "apart": [{**BALL, "position": [-1.1, 0, 0]}, {**POST, "position": [0.6, 0.2, 0]}],
    "overlapping": [{**BALL, "position": [-0.5, 0, 0]}, {**BALL, "position": [0.6, 0.3, 0]}, POST],
    "on the ground": [{**BALL, "position": [-1, 0, 0]}, GROUND, {**POST, "position": [1, 0, 0]}],
    "on a slope": [BALL, SLOPE],
    "in a channel": [{**BALL, "radius": 0.25, "position": [0, 0.15, 0]}, GROUND,
                     {"shape": "plane", "position": [0, 0.9, 0], "rotation": [180, 0, 0]}],
}


def wind(dimensions=3, cells=40, side=4, middle=0, **settings):
    plane = {"plane": "xy"} if dimensions == 2 else {}
    return {"type": "curl", "frequency": 0.7, "obstacle_range": 1, "flow": [1, 0, 0.3][:dimensions], **plane,
            **cube(dimensions, cells, side, middle), **settings}


def moved(shapes, by):
    return [{**shape, "position": (np.array(by) + shape.get("position", 0)).tolist()} for shape in shapes]


class ObstaclesTest(BakeTest):
    def bake_round(self, shapes, settings):
        """The velocity, its potential, and the distance to each shape."""
        objects = {f"shape{i}": shape for i, shape in enumerate(shapes)}
        grid = {key: settings[key] for key in ("size", "bounds", "plane") if key in settings}
        distances = {name: {"type": "distance", "objects": [name], **grid} for name in objects}
        velocity, potential, *each = self.bake({"w": {**settings, "obstacles": list(objects)}, **distances},
                                               "w", "w.potential", *distances, objects=objects)
        return velocity, potential, np.array(each)

    def test_runs_along_every_surface_and_is_still_inside(self):
        for (name, shapes), dimensions in itertools.product(SCENES.items(), (2, 3)):
            with self.subTest(name, dimensions=dimensions):
                cells = 56 if dimensions == 3 else 400
                velocity, _, each = self.bake_round(shapes, wind(dimensions, cells))
                distance = each.min(axis=0)
                self.assertFalse(velocity[distance < -1e-6].any())
                self.assertLess(speed(velocity).max(), 16)
                for own in each:
                    shell = (distance > 1e-6) & (own < 0.01)
                    normal = np.stack(np.gradient(own, 4 / cells), axis=-1)[shell]
                    across = (velocity[shell] * normal).sum(axis=-1)
                    self.assertLess(np.median(abs(across)), 0.08 * np.median(speed(velocity[shell])))
                    self.assertGreater(np.median(speed(velocity[shell])), 0.1)

    def test_is_the_curl_of_its_potential(self):
        for (name, shapes), dimensions in itertools.product(SCENES.items(), (2, 3)):
            with self.subTest(name, dimensions=dimensions):
                velocity, potential, each = self.bake_round(shapes, wind(dimensions, 48, 3))
                clear = interior(each.min(axis=0)[..., None])[..., 0] > 0.13
                self.assert_close(interior(velocity)[clear], interior(curl(potential, 3 / 48))[clear], 0.05)

    def test_grid_differences_are_still_inside_and_free_of_divergence(self):
        for (name, shapes), dimensions in itertools.product(SCENES.items(), (2, 3)):
            with self.subTest(name, dimensions=dimensions):
                velocity, potential, each = self.bake_round(shapes, wind(dimensions, derivative="grid"))
                self.assertFalse(velocity[each.min(axis=0) < -1e-6].any())
                self.assertLess(divergence(velocity), 1e-5)
                self.assert_close(interior(velocity), interior(curl(potential, 0.1)), 1e-5)

    def test_ramps_the_tangential_part_of_the_potential_and_no_more(self):
        settings = wind(flow=[0, 0, 0])
        [free] = self.bake({"w": settings}, "w.potential")
        _, potential, [distance] = self.bake_round([BALL], settings)
        normal = centres(settings) / speed(centres(settings))[..., None]
        r = np.clip(distance, 0, 1)[..., None]
        ramp = (15 * r - 10 * r**3 + 3 * r**5) / 8
        expected = ramp * free + (1 - ramp) * normal * (normal * free).sum(axis=-1, keepdims=True)
        self.assert_close(potential[distance > 0], expected[distance > 0], 1e-5)

    def test_a_mesh_turns_the_wind_as_the_same_shape_does(self):
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in itertools.product((-0.5, 0.5), repeat=3))
        faces = "1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"
        path = self.write("cube.obj", corners + "".join(f"f {face}\n" for face in faces))
        placement = {"rotation": [0, 0, 30], "scale": [2, 1, 1.5]}
        box, mesh = (self.bake_round([{**shape, **placement}], wind(cells=24))[0]
                     for shape in ({"shape": "box"}, {"shape": "mesh", "path": path}))
        self.assert_close(mesh, box, 1e-4)

    def test_a_disk_turns_the_wind_on_both_sides(self):
        disk = {"shape": "disk", "rotation": [0, 0, 90]}
        settings = wind(size=[2, 20, 20], bounds={"min": [-0.002, -0.6, -0.6], "max": [0.002, 0.6, 0.6]})
        for side in self.bake_round([disk], settings)[0]:
            self.assertLess(rms(side[..., 0]), 0.01 * rms(speed(side)))

    def test_changes_nothing_out_of_range(self):
        for derivative in "analytic", "central", "grid":
            [free] = self.bake_each(wind(derivative=derivative))
            velocity, _, each = self.bake_round(SCENES["apart"], wind(derivative=derivative))
            far = each.min(axis=0) > 1.11
            self.assert_close(velocity[far], free[far], 1e-6)

    def test_does_not_depend_on_the_distance_from_the_origin(self):
        far = np.array([40000, -100, 7000])
        names = "ball", "on the ground", "on a slope"
        for name, derivative in itertools.product(names, ("central", "grid")):
            near, *_ = self.bake_round(SCENES[name], wind(cells=24, derivative=derivative))
            settings = wind(cells=24, derivative=derivative, middle=far, offset=(-0.7 * far).tolist())
            self.assert_close(self.bake_round(moved(SCENES[name], far), settings)[0], near, 1e-4)

    def test_flow_passes_each_rock_on_the_ground_alike(self):
        rocks = [{**BALL, "position": [0, 0, z]} for z in (-14, 14)]
        settings = wind(amplitude=0, flow=[1, 0, 0], size=[20, 20, 160],
                        bounds={"min": [-2, -2, -16], "max": [2, 2, 16]})
        velocity, _, each = self.bake_round([GROUND, *rocks], settings)
        self.assert_close(velocity[:, :, :20], velocity[:, :, -20:], 1e-5)
        self.assertLess(speed(velocity).max(), 3)
        self.assertGreater(abs(velocity[..., 2]).max(), 0.3)
        self.assertTrue((velocity[:, :, 80][each[0, :, :, 80] > 1e-6] == [1, 0, 0]).all())

    def test_flow_passes_between_posts_but_none_is_left_through_an_arch(self):
        posts = [{"shape": "box", "size": [1, 3, 1], "position": [0, 1.5, z]} for z in (-1.5, 1.5)]
        lintel = {"shape": "box", "size": [1, 1, 4], "position": [0, 3, 0]}
        doorway = wind(amplitude=0, flow=[3, 0, 0], size=[1, 100, 80],
                       bounds={"min": [-0.1, 0, -1], "max": [0.1, 2.5, 1]})
        between, under = (self.bake_round([{"shape": "plane"}, *shapes], doorway)[0][..., 0]
                          for shapes in (posts, [*posts, lintel]))
        self.assertGreater(between.min(), 2)
        self.assertAlmostEqual(under.mean(), 0, delta=0.05)

    def test_a_roof_out_of_range_of_a_map_leaves_the_gap_under_it_open(self):
        posts = [{**POST, "position": [0, 0, z]} for z in (-1, 1)]
        roof = {"shape": "box", "size": [1, 1, 3], "position": [0, 9, 0]}
        bare, roofed = (self.bake_round(shapes, wind(2, plane="xz"))[0] for shapes in (posts, [*posts, roof]))
        np.testing.assert_array_equal(roofed, bare)

    def warnings(self, shape, settings):
        scene = self.write_scene({"w": {**settings, "obstacles": ["thing"]}},
                                 [{"path": "w.npy", "bake": "w"}], objects={"thing": shape})
        return self.run_program("check", scene).stderr

    def test_check_warns_of_an_obstacle_that_is_out_of_range_for_good(self):
        for dimensions in 2, 3:
            far = moved([BALL], [3.9, 0, 0]) + moved([BALL], [0, 0, 9]) + moved([GROUND], [0, -2.5, 0])
            for shape in far:
                self.assertIn("obstacle 'thing' does nothing", self.warnings(shape, wind(dimensions)))
            arriving = {**BALL, "position": {"keys": {0: [9, 0, 0], 1: [0, 0, 0]}}}
            for shape in *moved([BALL], [3.7, 0, 0]), *moved([GROUND], [0, -2.3, 0]), arriving:
                self.assertNotIn("warning", self.warnings(shape, wind(dimensions)))
        self.assertNotIn("warning", self.warnings({"shape": "plane"}, wind(2, plane="xz")))

    def test_check_warns_that_a_slope_cannot_tile(self):
        self.assertIn("cannot tile", self.warnings(SLOPE, wind(tile=True)))

    def test_a_map_seen_from_above_takes_x_and_z(self):
        upright, *_ = self.bake_round(moved([BALL], [0.5, 1, 0]), wind(2))
        level, *_ = self.bake_round([*moved([BALL], [0.5, 0, 1]), {"shape": "plane"}], wind(2, plane="xz"))
        self.assert_close(level, upright, 1e-6)

    def test_an_obstacle_on_the_seam_goes_on_at_the_other_side(self):
        for dimensions, derivative in itertools.product((2, 3), ("analytic", "grid")):
            shapes = moved([BALL], [1.8, -1.7, 0])
            seam, *_ = self.bake_round(shapes, wind(dimensions, tile=True, derivative=derivative))
            whole, *_ = self.bake_round(shapes, wind(dimensions, tile=True, derivative=derivative,
                                                     middle=[2, -2, 0][:dimensions]))
            self.assert_close(np.roll(seam, (20, 20), (0, 1)), whole, 1e-4)

    def test_what_stands_on_the_floor_of_a_tile_is_not_felt_under_its_ceiling(self):
        floor = {"shape": "plane", "position": [0, -2, 0]}
        for dimensions in 2, 3:
            bare, rocky = (self.bake_round(shapes, wind(dimensions, 20, tile=True))[0]
                           for shapes in ([floor], [floor, *moved([BALL], [0, -1.5, 0])]))
            self.assert_close(rocky[:, 12:], bare[:, 12:], 1e-6)

    def test_a_tile_with_a_floor_has_no_divergence_at_the_seam(self):
        for floor in GROUND, {"shape": "box", "size": [9, 1, 9], "position": [0, -1.115, 0]}:
            shapes = [floor, *moved([BALL], [1.8, 0, 0])]
            velocity, _, each = self.bake_round(shapes, wind(tile=True, derivative="grid"))
            self.assertLess(divergence(velocity, wraps=True), 1e-5)
            self.assertFalse(velocity[each.min(axis=0) < -1e-6].any())
            self.assertLess(speed(velocity).max(), 10 * rms(speed(velocity)))
