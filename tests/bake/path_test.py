"""`type: path`: lengths against closed forms, and directions by following them."""

import subprocess

import numpy as np
from scipy import ndimage

from support.bakes import BakeTest, centres, cube, speed
from support.pictures import png


def path(**settings):
    return {"type": "path", **settings}


def maze(rooms, seed):
    """Walls, from a random walk that never crosses itself."""
    random, walls = np.random.default_rng(seed), np.ones((2 * rooms + 1,) * 2, bool)
    walls[1, 1], trail = False, [np.array([1, 1])]

    def is_unvisited(room):
        return all(0 < at < 2 * rooms for at in room) and walls[tuple(room)]

    while trail:
        steps = [step for step in np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
                 if is_unvisited(trail[-1] + 2 * step)]
        if steps:
            step = steps[random.integers(len(steps))]
            walls[tuple(trail[-1] + step)] = walls[tuple(trail[-1] + 2 * step)] = False
            trail.append(trail[-1] + 2 * step)
        else:
            trail.pop()
    return walls


class PathTest(BakeTest):
    def mask(self, cells):
        return {"image": self.write("mask.png", png(cells.T[..., None].astype(np.uint8) * 255))}

    def solve(self, settings, **bakes):
        return self.bake({**bakes, "way": settings}, "way", "way.direction")

    def test_a_wall_thinner_than_a_cell_is_walked_round(self):
        way = path(**cube(2, 41, 20.5), goals=[{"position": [0, -3]}], walls=[{"object": "wall"}])
        sheet = {"shape": "plane", "size": [8, 3], "rotation": [90, 0, 0]}
        for wall in {"shape": "box", "size": [8, 3, 0.1]}, sheet:
            lengths, = self.bake({"way": way}, objects={"wall": {**wall, "position": [0, 0, 0.2]}})
            self.assertAlmostEqual(lengths[20, 26], 2 * np.hypot(4.25, 3), delta=1)

    def test_a_floor_in_the_plane_of_the_grid_gets_a_warning(self):
        self.write("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n")
        for bake in path(goals=[{"position": [0, 0]}], walls=[{"object": "level"}]), \
                {"type": "distance", "objects": ["level"]}:
            for height in 0, -1:
                level = {"shape": "mesh", "path": "floor.obj", "position": [0, height, 0]}
                scene = self.write_scene({"a": {**bake, **cube(2, 8, 8)}}, [{"path": "a.npy", "bake": "a"}],
                                         objects={"level": level})
                said = self.run_program("check", scene).stderr
                self.assertEqual("'level' has a face in this 2D grid's plane" in said, height == 0, said)

    def test_a_colour_from_a_jpeg_gets_a_warning(self):
        subprocess.run(["oiiotool", "--create", "8x8", "3", "-o", self.folder / "mask.jpg"], check=True)
        way = path(size=[8, 8], goals=[{"image": "mask.jpg", "color": "#000000"}])
        scene = self.write_scene({"a": way}, [{"path": "a.npy", "bake": "a"}])
        self.assertIn("picks a 'color' from a JPEG", self.run_program("check", scene).stderr)

    def assert_all_arrive(self, lengths, directions, step):
        """From a random point of every cell that has a way, in straight steps of that many cells."""
        starts = np.argwhere(lengths > 0)
        places = starts + np.random.default_rng(5).random(starts.shape)
        np.testing.assert_allclose(speed(directions), lengths > 0, atol=1e-6)
        for _ in range(int(2 * lengths.max() / step) + 10):
            cells = tuple(places.astype(int).T)
            self.assertGreaterEqual(lengths[cells].min(initial=0), 0, "a step went into a wall")
            places = (places + step * directions[cells])[lengths[cells] > 0]
        self.assertEqual(len(places), 0)

    def test_open_ground_gives_straight_lines(self):
        for size, top in ([101, 81], [101, 81]), ([41, 31, 21], [4.1, 3.1, 2.1]), ([101, 41], [101, 82]):
            with self.subTest(size):
                grid = {"size": size, "bounds": {"min": [0] * len(size), "max": top}}
                goal, cell = np.array(top) / 2, max(np.divide(top, size))
                lengths, directions = self.solve(path(**grid, goals=[{"position": goal.tolist()}]))
                toward = goal - centres(grid)
                np.testing.assert_allclose(lengths, speed(toward), atol=0.3 * cell)
                far = speed(toward) > 8 * cell
                angles = speed(directions[far] - toward[far] / speed(toward)[far, None])
                self.assertLess(angles.max(), 0.1)
                self.assertLess(angles.mean(), 0.04)

    def test_the_way_round_a_wall_goes_by_both_corners(self):
        for scale in 1, 2:
            grid = cube(2, 128 * scale, 128, 64)
            start, near, far = np.array([32, 32]) + 0.5 / scale, np.array([56, 80]), np.array([72, 80])
            lengths, _ = self.solve(path(**grid, goals=[{"position": start.tolist()}],
                                         walls=[{"box": {"min": [56, 0], "max": [72, 80]}}]))
            p = centres(grid)
            is_hidden = (np.cross(near - start, p - start) < 0) & (p[..., 0] > 56)
            by_corners = speed(near - start) + np.where(p[..., 1] < 80, 16 + speed(p - far), speed(p - near))
            errors = (lengths - np.where(is_hidden, by_corners, speed(p - start)))[lengths >= 0]
            self.assertEqual(np.sum(lengths == -1), 16 * 80 * scale ** 2)
            self.assertLess(np.abs(errors).max() * scale, 2)

    def test_errors_fall_with_the_square_of_the_cell(self):
        errors = []
        for cells in 32, 64, 128:
            # With this cost the length is y (1 + x^2 / 2), which is 0 along the first row.
            grid = {"size": [cells, cells], "bounds": {"min": [-1, -1 / cells], "max": [1, 2 - 1 / cells]}}
            cost = {"type": "math", "expr": "length(vec(p.x * p.y, 1 + p.x^2 / 2))", **grid}
            lengths, _ = self.solve(path(**grid, goals=[{"box": {"min": [-1, 0], "max": [1, 0]}}], cost="c"),
                                    c=cost)
            x, y = np.moveaxis(centres(grid), -1, 0)
            errors.append(np.abs(lengths - y * (1 + x * x / 2)).mean())
        self.assertGreater(min(errors[0] / errors[1], errors[1] / errors[2]), 3.3)

    def test_a_jump_in_cost_is_paid_for_exactly_and_refracts(self):
        size = {"size": [40, 3]}
        lengths, _ = self.solve(path(**size, goals=[{"box": {"min": [0, 0], "max": [1, 3]}}], cost="c"),
                                c={"type": "math", "expr": "if(abs(p.x - 20.5) < 1, 1000, 2)", **size})
        np.testing.assert_allclose(lengths[21:, 1], 2 * np.arange(21, 40) + 998, rtol=1e-6)

        size = {"size": [120, 120]}
        lengths, _ = self.solve(path(**size, goals=[{"position": [10.5, 10.5]}], cost="c"),
                                c={"type": "math", "expr": "if(p.y < 60, 1, 3)", **size})
        crossings = np.linspace(10, 110, 2001)
        least = np.min(np.hypot(crossings - 10.5, 49.5) + 3 * np.hypot(110.5 - crossings, 50.5))
        self.assertAlmostEqual(lengths[110, 110], least, delta=0.5)

    def test_directions_lead_out_of_a_maze(self):
        walls = maze(12, 6)
        for scale, step in (1, 1), (3, 0.5):
            lengths, directions = self.solve(path(size=[25 * scale] * 2, walls=[self.mask(walls)],
                                                  goals=[{"position": [1.5 * scale] * 2}]))
            np.testing.assert_array_equal(lengths < 0, np.kron(walls, np.ones((scale, scale))))
            self.assert_all_arrive(lengths, directions, step)

    def test_directions_lead_through_rubble_at_any_cost(self):
        random = np.random.default_rng(7)
        for size in [60, 50], [14, 12, 10]:
            walls = random.random(size) < 0.3
            walls[(slice(4, 7),) * len(size)] = False
            settings = path(size=size, goals=[{"position": [5.5] * len(size)}],
                            walls=[{"position": (cell + 0.5).tolist()} for cell in np.argwhere(walls)])
            rooms = ndimage.label(~walls)[0]
            for spread in 0, 0.3, 20:
                costs = self.stored("c", np.exp(random.uniform(0, spread, size)))
                lengths, directions = self.solve({**settings, "cost": "c"}, c=costs)
                np.testing.assert_array_equal(lengths >= 0, rooms == rooms[(5,) * len(size)])
                self.assert_all_arrive(np.minimum(lengths, 1000), directions, 0.9)

    def test_nothing_passes_a_diagonal_wall_one_cell_thick(self):
        x, y = np.indices((30, 30))
        lengths, directions = self.solve(path(size=[30, 30], walls=[self.mask(x + y == 29)], unreachable=1e6,
                                              goals=[{"position": [14.5, 14.5]}]))
        np.testing.assert_array_equal(lengths == 1e6, x + y >= 29)
        self.assertFalse(directions[x + y >= 29].any())

    def test_the_nearest_of_moving_goals_counts(self):
        goals = [{"position": [0.5, 0.5]}, {"position": {"keys": {"0": [8.5, 0.5], "1": [4.5, 0.5]}}}]
        frames = self.bake_frames({"way": path(size=[9, 1], goals=goals)}, "way", 2, 1)[..., 0]
        np.testing.assert_allclose(frames, [[0, 1, 2, 3, 4, 3, 2, 1, 0], [0, 1, 2, 1, 0, 1, 2, 3, 4]],
                                   atol=1e-6)

    def test_remap_and_the_gradient_leave_out_cells_with_no_way(self):
        settings = path(size=[6, 1], goals=[{"position": [0.5, 0.5]}], walls=[{"position": [3.5, 0.5]}],
                        remap={"0": 10, "5": 20})
        lengths, gradient, walls = self.bake({"way": settings}, "way", "way.gradient", "way.walls")
        self.assertEqual(lengths.ravel().tolist(), [10, 12, 14, -1, -1, -1])
        self.assertEqual(gradient[:, 0, 0].tolist(), [2, 2, 2, 0, 0, 0])
        self.assertEqual(walls.ravel().tolist(), [0, 0, 0, 1, 0, 0])

    def test_bad_goals_and_costs_are_named(self):
        settings = path(size=[8, 8], goals=[{"position": [1, 1]}])
        self.assert_refused({**settings, "goals": []}, "at least one region")
        self.assert_refused({**settings, "unreachable": 1e39}, "unreachable")
        for change, code, said in [({"cost": "c"}, 2, "is -0.5 in cell (0, 6)"),
                                   ({"goals": [{"position": [9, 9]}]}, 0, "outside the grid"),
                                   ({"walls": [{"position": [1, 1]}]}, 0, "inside a wall")]:
            bakes = {"c": {"type": "math", "expr": "6 - p.y", "size": [8, 8]}, "way": {**settings, **change}}
            scene = self.write_scene(bakes, [{"path": "way.npy", "bake": "way"}])
            self.assertIn(said, self.run_program("bake", scene, code=code).stderr)

    def test_a_scalar_field_that_is_lost_in_a_maze_points_here(self):
        pillars = np.indices((25, 25)).prod(axis=0) % 2 == 1
        cases = [(maze(12, 6), 8, True), (maze(12, 6), 1000, False), (pillars, 1, False)]
        for walls, decay_length, warns in cases:
            field = {"type": "scalar", "size": [75, 75], "walls": [self.mask(walls)], "border": "insulate",
                     "decay_length": decay_length,
                     "emitters": {"goal": {"position": [4.5, 4.5], "radius": 3, "value": 1}}}
            scene = self.write_scene({"f": field}, [{"path": "f.npy", "bake": "f"}])
            self.assertEqual("'type: path'" in self.run_program("bake", scene).stderr, warns)

    def test_is_the_same_everywhere(self):
        self.assert_same_everywhere(
            {"c": {"type": "noise", "size": [200, 150], "remap": {"-1": 1, "1": 4}},
             "way": path(size=[200, 150], walls=[self.mask(maze(5, 1))], goals=[{"position": [27, 20]}],
                         cost="c")},
            "way", "way.direction")
