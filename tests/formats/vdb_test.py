""".vdb files: sparse ones, several grids in one, any transform, and how they are compared."""

import itertools

import numpy as np
import pyopenvdb as vdb

from support.grid_files import GridFileTest, scattered

BALL = """
    objects: {ball: {shape: sphere, radius: 0.6}}
    bakes:
      ball: {type: distance, objects: ball, size: [12, 10, 8], bounds: {min: [-1, -1, -1], max: [1, 1, 1]}}
      mist: {type: noise, size: [6, 5, 4]}
      wind: {type: curl, size: [4, 4, 4]}
"""


def grid_of(values, name="density", background=0.0, **settings):
    """From an array of (x, y, z), or of (x, y, z, component)."""
    grid = vdb.Vec3SGrid((background,) * 3) if values.ndim == 4 else vdb.FloatGrid(background)
    grid.copyFromArray(np.float32(values))
    for key, value in {"name": name, **settings}.items():
        setattr(grid, key, value)
    return grid


def values_of(grid, *shape):
    """As an .npy has them, with z first."""
    values = np.zeros(shape, np.float32)
    grid.copyToArray(values)
    return values.swapaxes(0, 2)


def transform_of(steps, origin=(0, 0, 0)):
    return vdb.createLinearTransform([[*map(float, row), 0.0] for row in steps] + [[*origin, 1.0]])


class VdbTest(GridFileTest):
    def save(self, name, *grids):
        vdb.write(str(self.folder / name), grids=list(grids))
        return name

    def open(self, name):
        return {grid.name: grid for grid in vdb.readAll(str(self.folder / name))[0]}

    def probe(self, source, *points):
        self.write("probe.yaml", f"bakes: {{grid: {{type: file, path: {source}}}}}")
        places = [f"--at={x},{y},{z}" for x, y, z in points]
        found = self.run_json("probe", "probe.yaml", "--bake", "grid", *places)
        return np.array([point["value"] for point in found["points"]]).squeeze()

    def bake_outputs(self, *outputs, code=0):
        scene = self.write("ball.yaml", f"{BALL}    outputs: [{', '.join(outputs)}]")
        return self.run_program("bake", scene, code=code)


class Writing(VdbTest):
    def test_a_puff_is_sparse_and_compressed_and_reads_back_in_its_whole_box(self):
        puff = np.zeros((40, 36, 33), np.float32)
        puff[9:30, 10:20, 11:20] = np.arange(9) + 1
        self.export(puff, "puff.vdb")
        grid = self.open("puff.vdb")["density"]
        self.assertEqual((grid.gridClass, grid.activeVoxelCount()), ("fog volume", 21 * 10 * 9))
        self.assertRegex(grid["file_compression"], "blosc|zip")
        self.assert_same(values_of(grid, 33, 36, 40), puff)
        self.assert_same(self.load("puff.vdb"), puff)
        np.testing.assert_allclose(self.info("puff.vdb")["bounds"]["max"], [4, 2, 5])

    def test_a_bake_of_nothing_keeps_its_size(self):
        for empty in np.zeros((3, 4, 5)), np.zeros((3, 4, 5, 3)):
            self.export(empty, "empty.vdb")
            self.assert_same(self.load("empty.vdb"), empty)

    def test_several_grids_are_named_after_their_refs(self):
        self.bake_outputs("{path: all.vdb, bake: [ball, mist, wind], axes: blender}",
                          "{path: one.vdb, bake: [mist]}",
                          *(f"{{path: {name}.npy, bake: {name}, axes: blender}}"
                            for name in ("ball", "mist", "wind")))
        grids = self.open("all.vdb")
        self.assertEqual({name: grid.gridClass for name, grid in grids.items()},
                         {"ball": "level set", "mist": "fog volume", "wind": "unknown"})
        for name, shape in ("ball", (12, 8, 10)), ("mist", (6, 4, 5)), ("wind", (4, 4, 4, 3)):
            expected = np.load(self.folder / f"{name}.npy")
            self.assert_same(values_of(grids[name], *shape), expected)
            # By the offsets in the header, as Blender finds a grid.
            self.assert_same(values_of(vdb.read(str(self.folder / "all.vdb"), name), *shape), expected)
        self.assertEqual(grids["ball"].background, abs(np.load(self.folder / "ball.npy")).max())
        self.assertEqual(list(self.open("one.vdb")), ["mist"])
        self.assertEqual([file["grid"] for file in self.run_json("info", "all.vdb")["files"]], list(grids))

    def test_parts_give_their_last_name_and_the_bytes_are_always_the_same(self):
        self.write("fire.yaml", """
            bakes: {camp: {type: scalar, size: [8, 8, 8], layers: {heat: {decay_length: 2}},
                           emitters: {fire: {position: [4, 4, 4], radius: 1, value: {heat: 1}}}}}
            outputs: [{path: fire.vdb, bake: [camp.heat, camp.heat.gradient]}]""")
        self.run_program("bake", "fire.yaml")
        self.run_program("bake", "fire.yaml", "-o", "again", "-j", 1)
        self.assertEqual(set(self.open("fire.vdb")), {"heat", "gradient"})
        self.assertEqual(self.read("fire.vdb"), self.read("again/fire.vdb"))

    def test_lists_that_cannot_be_written(self):
        for output, cause in [("path: a.npy, bake: [ball, mist]", "only a .vdb"),
                              ("path: a.vdb, bake: []", "at least one"),
                              ("path: a.vdb, bake: [mist, mist]", "both be the grid 'mist'"),
                              ("path: a.vdb, bake: [ball, mist], name: a", "'name' is for one grid"),
                              ("path: a.vdb, bake: [ball, mits]", "did you mean 'mist'")]:
            self.assertIn(cause, self.bake_outputs(f"{{{output}}}", code=2).stderr)


class Reading(VdbTest):
    def test_an_empty_grid_is_its_background(self):
        self.save("start.vdb", grid_of(np.ones((2, 2, 2))), grid_of(np.zeros((1, 1, 1)), "flame"),
                  grid_of(np.full((1, 1, 1), 290), "temperature", 290.0))
        for name, background in ("flame", 0), ("temperature", 290):
            self.assert_same(self.probe(f"start.vdb, name: {name}", (0, 0, 0), (5, -6, 7)),
                             np.full(2, background))

    def test_a_level_set_is_its_background_outside_whatever_it_goes_through(self):
        self.save("ball.vdb", vdb.createLevelSetSphere(2.0, voxelSize=0.5, halfWidth=2.0))
        points = (0, 0, 0), (2, 0, 0), (0, 9, 0)
        np.testing.assert_allclose(self.probe("ball.vdb", *points), [-1, 0, 1], atol=1e-6)
        np.testing.assert_allclose(self.probe("ball.vdb, remap: {-1: 5, 1: 3}", *points), [5, 4, 3], 1e-6)
        for _ in "cold", "cached":
            self.convert("ball.vdb", "copy.vdb")
            self.run_program("bake", "scene.yaml", "--cache", "cache")
            copy, original = self.open("copy.vdb")["density"], *self.open("ball.vdb").values()
            self.assertEqual((copy.gridClass, copy.background, copy.activeVoxelCount()),
                             ("level set", 1, original.activeVoxelCount()))

    def test_a_background_of_vectors_turns_with_the_axes(self):
        wind = vdb.Vec3SGrid((1.0, 2.0, 3.0))
        wind.fill((0, 0, 0), (1, 1, 1), (4.0, 5.0, 6.0))
        self.save("wind.vdb", wind)
        self.assert_same(self.probe("wind.vdb, axes: blender", (0, 0, 0), (9, 9, 9)),
                         np.array([[4, 6, -5], [1, 3, -2]]))

    def test_every_quarter_turn_and_mirror_is_exact(self):
        values = scattered(2, 3, 4, 3)
        for turn, order in enumerate(itertools.permutations(range(3))):
            signs = [(-1) ** (turn >> bit) for bit in range(3)]
            steps = np.eye(3)[list(order)] * signs * [[0.5], [1], [2]]
            grid = grid_of(values, transform=transform_of(steps, (1, 2, 3)))
            indices = list(np.ndindex(2, 3, 4))
            found = self.probe(self.save("turned.vdb", grid), *map(grid.transform.indexToWorld, indices))
            np.testing.assert_allclose(found, values.reshape(-1, 3), atol=1e-6)
            self.assertEqual(np.prod(self.info("turned.vdb")["size"]), 24)

    def test_any_other_rotation_keeps_a_linear_field_and_the_mass(self):
        random = np.random.default_rng(3)
        steps = np.linalg.qr(random.normal(size=(3, 3)))[0] * [[0.2], [0.3], [0.25]]
        world = np.stack(np.mgrid[:12, :12, :12], axis=-1) @ steps + (1, 2, 3)
        values = world @ (1, -2, 0.5) + 20
        self.save("tilted.vdb", grid_of(values, transform=transform_of(steps, (1, 2, 3))))
        inner = random.uniform(3, 8, (20, 3)) @ steps + (1, 2, 3)
        np.testing.assert_allclose(self.probe("tilted.vdb", *inner), inner @ (1, -2, 0.5) + 20, rtol=1e-5)
        bounds = self.info("tilted.vdb")["bounds"]
        mass = self.load("tilted.vdb").mean() * np.prod(np.subtract(bounds["max"], bounds["min"]))
        self.assertAlmostEqual(mass / (values.sum() * 0.2 * 0.3 * 0.25), 1, delta=0.01)

    def test_grids_of_one_name_are_told_apart(self):
        self.save("two.vdb", grid_of(np.full((1, 1, 2), 1)), grid_of(np.full((1, 1, 2), 2)))
        self.assertRegex(self.convert("two.vdb, name: density", "a.npy").stderr, r"warning.*density\[1\]")
        for index in 0, 1:
            self.assertNotIn("warning", self.convert(f"two.vdb, name: 'density[{index}]'", "a.npy").stderr)
            self.assertEqual(np.load(self.folder / "a.npy").max(), index + 1)
        self.assertIn("only 'density[0]', 'density[1]'", self.refusal("two.vdb, name: 'density[2]'"))

    def test_a_colour_is_not_turned_with_the_axes(self):
        values = np.full((2, 2, 2, 3), [0.25, 0.5, 1])
        for name, kind, expected in [("Cd", "invariant", [0.25, 0.5, 1]),
                                     ("colour", "invariant", [0.25, 0.5, 1]),
                                     ("v", "invariant", [0.25, 1, -0.5]),
                                     ("color", "covariant", [0.25, 1, -0.5])]:
            self.save("in.vdb", grid_of(values, name, vectorType=kind))
            self.convert("in.vdb, axes: blender", "out.npy", "out.vdb, axes: unreal")
            self.assertEqual(np.load(self.folder / "out.npy")[0, 0, 0].tolist(), expected)
            np.testing.assert_allclose(self.load("out.vdb, axes: unreal")[0, 0, 0], expected)

    def test_a_mask_is_ones_and_zeros(self):
        mask = vdb.BoolGrid()
        mask.fill((0, 0, 0), (0, 0, 0), True)
        mask.fill((0, 0, 2), (0, 0, 2), True)
        self.assertEqual(self.load(self.save("mask.vdb", mask)).ravel().tolist(), [1, 0, 1])


class Comparing(VdbTest):
    def reason(self, golden, actual, *options, code=1):
        files = self.save("g.vdb", *golden), self.save("a.vdb", *actual)
        return self.run_json("diff", *files, *options, code=code)["files"][0]["reason"]

    def test_every_grid_is_compared_by_name(self):
        smoke, heat = scattered(3, 4, 5), scattered(2, 2, 6)
        both = [grid_of(smoke), grid_of(heat, "heat")]
        self.reason(both, both[::-1], code=0)
        self.assertIn("other grids", self.reason(both, both[:1]))
        self.assertIn("other grids", self.reason(both[:1], [grid_of(smoke, "soot")]))
        heat[1, 0, 4] += 1
        self.assertIn("(1, 0, 4) in heat/value",
                      self.reason(both, [both[0], grid_of(heat, "heat")], "--html", "report.html"))
        self.assertIn("of grid &#39;heat&#39;", self.read("report.html").decode())
        self.assertIn("(0, 0, 0) in density[1]/value", self.reason(
            [both[0], grid_of(np.ones((1, 1, 1)))], [both[0], grid_of(np.full((1, 1, 1), 2))]))

    def test_class_and_background(self):
        values = scattered(3, 4, 5)
        plain, fog = [grid_of(values)], [grid_of(values, gridClass="fog volume")]
        self.reason(plain, fog, code=0)
        self.assertIn("another class: none", self.reason(fog, plain))
        self.assertIn("another class: level set", self.reason(fog, [grid_of(values, gridClass="level set")]))
        warm = [grid_of(values, background=0.25)]
        self.assertIn("another background: 0.25", self.reason(plain, warm))
        self.reason(plain, warm, "--abs", 0.3, code=0)

    def test_a_dense_golden_of_no_class_matches_a_level_set(self):
        self.bake_outputs("{path: ball.vdb, bake: ball}")
        new = self.open("ball.vdb")["density"]
        values = values_of(new, 12, 10, 8).swapaxes(0, 2)
        self.save("old.vdb", grid_of(values, transform=new.transform))
        self.run_program("diff", "old.vdb", "ball.vdb")
