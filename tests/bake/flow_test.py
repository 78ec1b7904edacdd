"""`type: flow` against potential flow's closed forms, measured wakes, and particles."""

import re

import numpy as np

from bake.fluids import OUTPUT, FluidTest, box, box_faces, carry, cells, sample, sheets
from support.bakes import centres, rms, speed
from support.meshes import obj
from support.pictures import png
from support.program import measures_memory

YARD = {"size": [80, 24, 80], "bounds": {"min": [-20, 0, -20], "max": [20, 12, 20]}}
# A wall 14 x 4 x 1 m, with a door 2.5 m wide and 3 m high.
DOORWAY = [([-0.5, 0, -7], [0.5, 4, -1.25]), ([-0.5, 0, 1.25], [0.5, 4, 7]),
           ([-0.5, 3, -1.25], [0.5, 4, 1.25])]


def flow(grid, walls=(), **rest):
    return {"type": "flow", **grid, "walls": list(walls), **rest}


def river(grid, walls=(), velocity=(1, 0), **rest):
    """From the first column to the last."""
    width, height = grid["size"]
    return flow(grid, walls, inlets=[{**box([0, 0], [1, height]), "velocity": velocity}],
                outlets=[box([width - 1, 0], [width, height])], **rest)


class FlowTest(FluidTest):
    def wind(self, settings, **objects):
        """Also checks the divergence on the faces, in the reference speed."""
        scene = self.write_scene({"a": settings}, OUTPUT, objects=objects)
        log = self.run_program("bake", scene, "-v").stderr
        self.assertNotIn("warning", log)
        self.assertLess(float(re.search(r"divergence ([\d.e+-]+)", log)[1]), 1e-4)
        return self.load("a.npy", len(settings["size"]))

    def mesh(self, faces):
        return {"shape": "mesh", "path": self.write("wall.obj", obj(faces))}


class PotentialFlowTest(FlowTest):
    def test_a_cylinder(self):
        settings = flow(cells(256, 256), [{"position": [128, 128], "radius": 16}], flow=[1, 0], wake=False)
        beside, ahead = sample(self.wind(settings), settings, [[128, 152], [104, 128]])[:, 0]
        self.assertAlmostEqual(beside, 1 + 1 / 1.5**2, delta=0.04)
        self.assertAlmostEqual(ahead, 1 - 1 / 1.5**2, delta=0.04)

    def test_a_sphere_in_cubic_and_in_flat_cells(self):
        for size in ([64, 64, 64], [48, 96, 64]):
            settings = flow({**cells(64, 64, 64), "size": size}, [{"object": "ball"}], flow=[0, 0, -3],
                            wake=False)
            wind = self.wind(settings, ball={"shape": "sphere", "radius": 8, "position": [32, 32, 32]})
            beside, above, ahead = sample(wind, settings, 32 + 12 * np.eye(3))[:, 2] / -3
            self.assertAlmostEqual(beside, 1 + 0.5 / 1.5**3, delta=0.05)
            self.assertAlmostEqual(above, 1 + 0.5 / 1.5**3, delta=0.05)
            self.assertAlmostEqual(ahead, 1 - 1 / 1.5**3, delta=0.05)
            self.assertFalse(wind[speed(centres(settings) - 32) < 8].any())

    def test_a_channel_that_narrows_keeps_its_flux(self):
        banks = [box([48, 0], [128, 8]), box([48, 24], [128, 32])]
        for settings in (river(cells(128, 32), banks, wake=False),
                         flow(cells(128, 32), banks, flow=[1, 0], wake=False)):
            along = self.wind(settings)[..., 0]
            flux = np.delete(along.sum(axis=1), np.s_[45:48])  # but where it is turned from the step
            self.assertLess(abs(flux / 32 - 1).max(), 1e-4)
            self.assertLess(abs(along[96:, 8:24] - 2).max(), 1e-4)

    def test_a_spring_in_a_painted_river_feeds_all_of_it(self):
        x, y = np.moveaxis(centres(cells(96, 64)), -1, 0)
        is_water = (abs(y - 32 - 18 * np.sin(x / 12)) < 9) & (x > 3)
        is_pond = np.hypot(x - 20, y - 10) < 5
        self.write("banks.png", png((255 * ~(is_water | is_pond)).T.astype("u1")[..., None]))
        for wake in (False, True):
            water = self.wind(flow(cells(96, 64), [{"image": "banks.png"}], wake=wake,
                                   inlets=[{**box([6, 40], [8, 44]), "velocity": [2, 0]}],
                                   outlets=[box([94, 0], [96, 64])]))
            self.assertFalse(water[~is_water].any())
            self.assertLess(abs(water[20:92, :, 0].sum(axis=1) / 8 - 1).max(), 0.08)

    def test_flat_ground_leaves_the_wind_as_it_is(self):
        for height in (0, 2.2):
            ground = self.mesh(np.array([[[-9, height, -9], [-9, height, 40], [40, height, 40],
                                          [40, height, -9]]]))
            wind = self.wind(flow(cells(24, 12, 20), [{"object": "ground"}], flow=[4, 0, -3]), ground=ground)
            self.assertLess(abs(wind[:, 2:] - [4, 0, -3]).max(), 5e-4)

    def test_no_wind_enters_a_thin_diamond_through_the_centres(self):
        corners = [(16.5, 6.5), (26.5, 16.5), (16.5, 26.5), (6.5, 16.5), (16.5, 6.5)]
        settings = flow(cells(32, 32), [{"object": "diamond"}], flow=[1, 0], wake=False)
        wind = self.wind(settings, diamond=self.mesh(sheets(corners)))
        reach = abs(centres(settings) - 16.5).sum(axis=-1)
        self.assertLess(abs(wind[reach < 10]).max(), 1e-4)
        self.assertGreater(speed(wind[reach > 12]).min(), 0.2)

    def test_a_room_of_sheets_is_open_through_its_doors(self):
        walls = np.concatenate([sheets([(20, 18), (20, 8), (44, 8), (44, 18)]),
                                sheets([(20, 22), (20, 32), (44, 32), (44, 22)])])
        wind = self.wind(flow(cells(64, 40), [{"object": "room"}], flow=[1, 0]), room=self.mesh(walls))
        self.assertGreater(wind[32, 8:32, 0].sum(), 2)

    def test_the_walls_part_shows_a_block_as_it_is_and_a_sheet_one_cell_thick(self):
        block, sheet = box([2, 2], [5, 6]), box([10, 2], [10, 6])
        [walls] = self.bake({"a": flow(cells(16, 8), [block, sheet], flow=[1, 0])}, "a.walls")
        expected = np.zeros((16, 8))
        expected[[2, 3, 4, 10], 2:6] = 1
        np.testing.assert_array_equal(walls, expected)

    def test_a_tile_is_the_same_wherever_its_seam_is(self):
        def tile(x, y):
            return self.wind(flow(cells(48, 32), [{"position": [x, y], "radius": 6}], flow=[1, 0.5],
                                  wake=False, tile=True))
        self.assertLess(abs(np.roll(tile(10, 10), (25, 9), (0, 1)) - tile(35, 19)).max(), 1e-4)


class WakeTest(FlowTest):
    def test_a_fence_shelters_nine_heights(self):
        settings = flow(cells(256, 64), [box([48, 0], [48, 8])], flow=[1, 0])
        wind = self.wind(settings)
        self.assert_between((np.flatnonzero(wind[:, 0, 0] < 0).max() + 0.5 - 48) / 8, 7, 11)
        near, far, farther = sample(wind, settings, [[48 + 8 * h, 4] for h in (3.5, 10, 20)])[:, 0]
        self.assert_between(near, -0.45, -0.15)
        self.assertAlmostEqual(far, 0.32, delta=0.1)
        self.assertAlmostEqual(farther, 0.62, delta=0.1)
        self.assertGreater(self.wind({**settings, "wake": False})[52:, :, 0].min(), 0)

    def test_a_cube_on_the_ground(self):
        # Martinuzzi and Tropea (1993) found that the flow turns back for about 1.6 heights.
        wind = self.wind(flow(cells(80, 24, 40), [box([20, 0, 16], [28, 8, 24])], flow=[1, 0, 0]))
        self.assert_between((np.flatnonzero(wind[:, 0, 20, 0] < 0).max() + 0.5 - 28) / 8, 1.2, 2.2)

    def test_a_doorway_has_a_draught_and_turns_particles_from_its_wall(self):
        settings = flow(YARD, [{"object": "ground"}, {"object": "wall"}], flow=[5, 0, 0])
        wind = self.wind(settings, ground={"shape": "plane"},
                         wall=self.mesh(np.concatenate([box_faces(*part) for part in DOORWAY])))
        in_door, sheltered = sample(wind, settings, [[0, 1, 0], [3, 1, 4]])[:, 0]
        self.assert_between(in_door, 5, 7.5)
        self.assertLess(sheltered, 0)

        starts = np.random.default_rng(1).uniform([-8, 0.1, -8], [-6, 5, 8], (2000, 3))
        paths = carry(wind, settings, starts, 1 / 30, 300)
        entered = np.any([((paths > low) & (paths < high)).all(axis=-1) for low, high in DOORWAY], (0, 1))
        self.assertLess(entered.mean(), 0.01)
        self.assertGreater((paths[-1, :, 0] > 0.5).mean(), 0.8)

    def test_wind_over_a_hill_blows_the_right_way_on_open_ground(self):
        x, z = np.meshgrid(np.linspace(-24, 24, 33), np.linspace(-24, 24, 33), indexing="ij")
        points = np.stack([x, 9 * np.exp(-((x - 12)**2 + (z - 12)**2) / 12), z], axis=-1)
        quads = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2)
        hill = self.mesh(quads.reshape(-1, 4, 3))
        grid = {**YARD, "size": [40, 24, 40], "flow": [5, 0, 0]}
        wind = self.wind(flow(grid, [{"object": "hill"}]), hill=hill)
        self.assertGreater(wind[:, :, :20, 0].min(), 4)

        curl = {"type": "curl", **grid, "amplitude": 0, "obstacles": ["hill"], "obstacle_range": 3}
        for options in (["check"], ["bake", "--frames", "3"]):
            scene = self.write_scene({"a": curl}, OUTPUT, objects={"hill": hill})
            self.assertIn("'type: flow'", self.run_program(*options, scene).stderr)

    def test_particles_neither_enter_walls_nor_stick_to_them(self):
        def crosses(paths, a, b):
            along, to_path = np.subtract(b, a), paths - a
            side, share = np.cross(along, to_path) > 0, to_path @ along / (along @ along)
            return ((side[1:] != side[:-1]) & (share[1:] > 0) & (share[1:] < 1)).any(axis=0)

        def in_disc(paths):
            return (speed(paths - [40, 32]) < 8).any(axis=0)

        grid, starts = cells(96, 64), np.linspace([25, 22], [25, 42], 500)
        is_disc = speed(centres(grid) - [40, 32]) <= 8
        self.write("disc.png", png((255 * is_disc).T.astype("u1")[..., None]))
        thin, slanted = [(40.3, 22), (40.3, 42)], [(33.2, 22), (47.1, 42)]
        for wall, ends in [({"position": [40, 32], "radius": 8}, None), ({"image": "disc.png"}, None),
                           ({"object": "sheet"}, thin), ({"object": "sheet"}, slanted)]:
            for wake in (False, True):
                with self.subTest(wall=wall, ends=ends, wake=wake):
                    wind = self.wind(flow(grid, [wall], flow=[1, 0], wake=wake),
                                     sheet=self.mesh(sheets(ends or thin)))
                    paths = carry(wind, grid, starts, 0.4, 300)
                    self.assertLess((crosses(paths, *ends) if ends else in_disc(paths)).mean(), 0.01)
                    self.assertLess((paths[..., 0].max(axis=0) < 41).mean(), 0.01)


class GustTest(FlowTest):
    ROOM = [box([30, 15], [30, 45]), box([60, 15], [60, 45]), box([30, 15], [60, 15]),
            box([30, 45], [60, 45])]
    BAKES = {"breeze": {"type": "curl", **cells(96, 64), "frequency": 0.1, "rms_speed": 1, "loop": 1},
             "a": flow(cells(96, 64), ROOM, flow=[2, 0], gusts="breeze")}

    def test_gusts_loop_and_stay_out_of_a_sealed_room(self):
        frames = self.bake_frames(self.BAKES, "a", 5, 4)
        gusts = frames[0] - self.wind(flow(cells(96, 64), self.ROOM, flow=[2, 0]))
        self.assert_between(rms(speed(gusts[4:90, 52:60])), 0.6, 1.3)
        self.assertGreater(rms(frames[2] - frames[0]), 0.2)
        self.assertTrue((frames[4] == frames[0]).all())
        self.assertFalse(frames[:, 30:60, 15:45].any())
        # Clear of walls, as much crosses one column as any other.
        self.assertLess(abs(frames[:, 65:, :, 0].sum(axis=2) / 128 - 1).max(), 1e-4)

    def test_the_steady_flow_is_solved_once_and_gives_the_same_bits(self):
        scene = self.write_scene(self.BAKES, [{"path": "#.npy", "bake": "a"}], frames={"range": "1-3"})
        self.assertEqual(self.run_program("bake", scene, "-v").stderr.count("divergence"), 1)
        expected = self.read("3.npy")
        for simd, threads in zip(self.instruction_sets(), (1, 3, 1, 2)):
            self.run_program("bake", scene, "--frames", 3, "--simd", simd, "-j", threads)
            self.assertEqual(self.read("3.npy"), expected, simd)
        self.run_program("bake", scene, "--frames", 1, "--cache", "cache")
        self.assertNotIn("divergence", self.run_program("bake", scene, "--cache", "cache", "-v").stderr)
        self.assertEqual(self.read("3.npy"), expected)


class MistakeTest(FlowTest):
    def test_an_inlet_needs_a_way_out(self):
        grid = cells(32, 16)
        self.assert_refused({**river(grid), "outlets": []}, "no way out")
        self.assert_refused(river(grid, [box([16, 0], [16, 16])]), "no way out")
        self.assert_refused(river(grid, [box([0, 0], [4, 16])]), "no way out")
        self.assert_refused(river(grid, velocity=[-1, 0]), "no way out")
        dammed = self.write_scene({"a": flow(grid, [box([9, 0], [12, 16])], flow=[1, 0])}, OUTPUT)
        self.assertIn("no way out", self.run_program("bake", dammed, code=2).stderr)

    def test_settings_that_cannot_work(self):
        grid = cells(8, 8, 8)
        self.assert_refused(flow(grid), "nothing drives")
        self.assert_refused(flow(grid, flow=[1, 0]), "needs 3 numbers")
        self.assert_refused(flow(grid, flow=[1, 0, 0], tile=True), "wake: false")
        self.assert_refused(flow({**grid, "size": [8, 8, 800]}, flow=[1, 0, 0]), "100 times as long")
        self.assert_refused({**river(cells(8, 8)), "flow": [1, 0]}, "not both")

    def test_a_wind_across_the_plane_is_still_and_gets_a_warning(self):
        scene = self.write_scene({"a": flow(cells(5, 5), flow=[0, 1, 0])}, OUTPUT)
        self.assertIn("no speed along its grid", self.run_program("bake", scene).stderr)
        self.assertFalse(self.load("a.npy", 2).any())

    @measures_memory
    def test_the_estimate_covers_the_memory(self):
        for settings in [{"wake": False}, {"gusts": "breeze"}]:
            bakes = {"breeze": {"type": "curl", **cells(8, 8, 8)},
                     "a": flow(cells(64, 64, 64), [box([6, 0, 20], [8, 30, 40])], flow=[1, 0, 0], **settings)}
            self.assert_estimate_covers_memory(self.write_scene(bakes, OUTPUT))

    def test_odd_settings_give_finite_winds(self):
        for size, velocity in [([1, 1], [1, 1]), ([2, 1, 3], [0, -1e12, 1]), ([17, 3], [1e-30, 0])]:
            [wind] = self.bake_each(flow(cells(*size), flow=velocity))
            np.testing.assert_allclose(wind, np.broadcast_to(velocity, wind.shape),
                                       atol=1e-5 * speed(velocity))
