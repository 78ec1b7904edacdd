"""Meshes as solids: distances, obstacles and walls."""

import numpy as np

from support.bakes import BakeTest, centres, cube
from support.meshes import ball_faces, cube_faces, obj


def box_distance(points, half):
    beyond = np.abs(points) - half
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


class MeshSolidsTest(BakeTest):
    def distances(self, faces, grid, **placement):
        body = {"shape": "mesh", "path": self.write("body.obj", obj(faces)), **placement}
        return self.bake_each({"type": "distance", "objects": ["body"], **grid}, objects={"body": body})[0]

    def as_mesh_and_box(self, bake):
        placement = {"position": [0.1, 0.2, -0.1], "rotation": [10, 25, 40], "scale": [1, -0.6, 0.8]}
        shapes = [{"shape": "mesh", "path": self.write("cube.obj", obj(cube_faces(3)))},
                  {"shape": "box", "size": [2, 2, 2]}]
        return [self.bake_each(bake, objects={"body": {**shape, **placement}})[0] for shape in shapes]

    def test_distance_to_a_stretched_mirrored_far_box(self):
        for middle in [0, 0, 0], [5000, -3000, 4000]:
            grid = cube(3, 20, 5, middle)
            found = self.distances(cube_faces(4), grid, position=middle, scale=[-2, 0.5, 1.125])
            expected = box_distance(centres(grid) - middle, [2, 0.5, 1.125])
            np.testing.assert_allclose(found, expected, atol=1e-6)

    def test_distance_to_a_ball(self):
        grid = cube(3, 15, 4)
        np.testing.assert_allclose(self.distances(ball_faces(24), grid),
                                   np.linalg.norm(centres(grid), axis=-1) - 1, atol=2e-3)

    def test_inside_survives_careless_modelling(self):
        grid, faces = cube(3, 16, 4), cube_faces(8)
        flipped = faces.copy()
        flipped[::3] = flipped[::3, ::-1]
        inside = box_distance(centres(grid), 1) < 0
        for name, careless in {"inside out": faces[:, ::-1], "mixed": flipped, "a hole": faces[1:]}.items():
            with self.subTest(name):
                np.testing.assert_array_equal(self.distances(careless, grid) < 0, inside)

    def test_overlapping_parts_are_one_solid(self):
        grid = cube(3, 16, 4)
        found = self.distances(np.concatenate([cube_faces(1), cube_faces(1) + 0.5]), grid)
        union = np.minimum(box_distance(centres(grid), 1), box_distance(centres(grid) - 0.5, 1))
        np.testing.assert_array_equal(found < 0, union < 0)

    def test_wind_goes_round_a_meshed_box_as_round_a_box(self):
        for dimensions in 2, 3:
            with self.subTest(dimensions):
                meshed, plain = self.as_mesh_and_box(
                    {"type": "curl", "obstacles": ["body"], "flow": [1, 0, 0][:dimensions],
                     **cube(dimensions, 20, 5)})
                self.assertGreater(np.sum(np.all(plain == 0, axis=-1)), 20)
                np.testing.assert_array_equal(meshed == 0, plain == 0)
                self.assert_close(meshed, plain, 1e-3)

    def test_a_meshed_box_walls_the_cells_that_a_box_does(self):
        for dimensions in 2, 3:
            with self.subTest(dimensions):
                meshed, plain = self.as_mesh_and_box(
                    {"type": "scalar", "walls": [{"object": "body"}], **cube(dimensions, 20, 5),
                     "emitters": {"lamp": {"position": [-1.9] * dimensions, "value": 1}}})
                self.assertGreater(np.sum(plain == 0), 20)
                np.testing.assert_array_equal(meshed, plain)
