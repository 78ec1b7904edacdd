"""`probe` and `trace`."""

import shlex

import numpy as np
from numpy.testing import assert_allclose

from support.program import ProgramTest

SCENE = """
    objects: {wall: {shape: box, position: [0, 0, -10], size: [2, 2, 2]}}
    fields:
      well: {type: radial, position: [-5, 0, 0], outer_radius: 2, amplitude: {keys: {0: 1, 1: 3}}}
      sink: {type: radial, position: [0, 10, 0], inner_radius: 0.25, absorb: true}
      lens: {type: luneburg, position: [10, 0, 0]}
    bakes: {wind: {type: curl, size: [4, 3, 2]}}
    outputs: [{path: wind.npy, bake: wind}]
"""


class QueryTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", SCENE)

    def trace(self, start, direction, *more):
        return self.run_json("trace", "--from", start, "s.yaml", f"--direction={direction}", *more)

    def test_probe_gives_the_acceleration_at_a_frame(self):
        points = self.run_json("probe", "--at", "-6,0,0", "s.yaml", "--at=-5,-.5,0",
                               "--at", "-.5,0,0")["points"]
        self.assertEqual([point["at"] for point in points], [[-6, 0, 0], [-5, -0.5, 0], [-0.5, 0, 0]])
        assert_allclose([point["acceleration"] for point in points], [[-0.5, 0, 0], [0, -0.75, 0], [0, 0, 0]],
                        atol=1e-6)
        (later,) = self.run_json("probe", "s.yaml", "--at", "-6,0,0", "--frames", 13)["points"]
        assert_allclose(later["acceleration"], [-1, 0, 0], atol=1e-6)

    def test_probe_gives_a_bake_as_it_is_written(self):
        self.run_program("bake", "s.yaml")
        inside, outside = self.run_json("probe", "s.yaml", "--bake", "wind", "--at", "2.5,1.5,0.5",
                                        "--at", "-1,1,1")["points"]
        assert_allclose(inside["value"], np.load(self.folder / "wind.npy")[0, 1, 2], rtol=1e-6)
        self.assertEqual(outside["value"], [0, 0, 0])
        self.assertIn("'wind'",
                      self.run_program("probe", "s.yaml", "--bake=wnid", "--at=0,0,0", code=2).stderr)

    def test_every_way_that_a_ray_ends(self):
        for arguments, status, position, length in [
                (["0,0,0", "0,0,-7"], "hit", [0, 0, -9], 9),
                (["0,0,0", "0,0,-1", "--length", 20], "hit", [0, 0, -9], 9),
                (["0,0,0", "0,1,0"], "absorbed", [0, 9.75, 0], 9.75),
                (["0,0,0", "1,0,0"], "escaped", [11, 0, 0], 11),
                (["0,0,0", "0,-1,0"], "escaped", [0, 0, 0], 0),
                (["0,0,0", "1,0,0", "--length", 0], "length", [0, 0, 0], 0),
                (["0,0,0", "1,0,0", "--length", 3], "length", [3, 0, 0], 3),
                (["0,0,0", "1,0,0", "--length", 10.5], "length", [10.5, 0, 0], 10.5),
                (["0,0,0", "1,0,0", "--length", 2e4], "length", [2e4, 0, 0], 2e4)]:
            with self.subTest(arguments):
                end = self.trace(*arguments)
                self.assertEqual(list(end), ["status", "position", "direction", "length", "steps", "object"])
                self.assertEqual((end["status"], end["object"]),
                                 (status, "wall" if status == "hit" else None))
                assert_allclose([*end["position"], end["length"]], [*position, length], atol=1e-3)
        self.assertEqual(self.trace("0,0.5,0", "1,0,0", "--set", "render.max_steps=1")["status"],
                         "out_of_steps")

    def test_a_path_runs_from_the_start_to_the_focus_of_a_lens(self):
        end = self.trace("0,0.5,0", "1,0,0", "--path", "ray.CSV")
        self.trace("0,0.5,0", "1,0,0", "--path", "ray.obj", "-o", "out")
        rows = np.loadtxt(self.folder / "ray.CSV", delimiter=",", skiprows=1)
        assert_allclose(rows[[0, -1]], [[0, 0.5, 0, 0], [11, 0, 0, end["length"]]], atol=1e-3)
        self.assertTrue(np.all(np.diff(rows[:, 3]) > 0))
        *vertices, line = self.read("out/ray.obj").decode().splitlines()
        assert_allclose(np.loadtxt(vertices, usecols=(1, 2, 3)), rows[:, :3])
        self.assertEqual(line.split(), ["l", *(str(i + 1) for i in range(len(rows)))])

    def test_a_ray_bends_in_a_baked_field(self):
        self.write("s.yaml", """
            bakes:
              ramp: {type: math, expr: p.y, size: [32, 32, 32], bounds: {min: [-1, -1, -1], max: [1, 1, 1]}}
            fields: {air: {type: grid, bake: ramp, strength: 0.01}}
        """)
        assert_allclose(self.trace("-3,0,0", "1,0,0")["direction"], [1, 0.02, 0], atol=3e-4)

    def test_bad_usage(self):
        self.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        ray = "trace s.yaml --from 0,0,0 --direction 1,0,0"
        for arguments, cause in [
                ("probe s.yaml", "--at"), ("probe s.yaml --at 1,2", "X,Y,Z"),
                ("probe s.yaml --at nan,0,0", "nan"),
                ("trace s.yaml --from 0,0,0", "--direction"),
                ("trace s.yaml --from 0,0,0 --direction 0,0,0", "zero"),
                (ray + " --length=-1", "--length"), (ray + " --path ray.txt", ".csv"),
                (ray + " --set 'objects.m={shape: mesh, path: m.obj}' --path ./m.obj", "overwrite")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.run_program(*shlex.split(arguments), code=2).stderr)
