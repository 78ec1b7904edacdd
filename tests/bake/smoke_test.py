"""`type: smoke`: transport against closed forms, then forces, walls, loops and resuming."""

import numpy as np

from bake.fluids import OUTPUT, FluidTest, box, cells, sheets
from support.bakes import centres, rms, speed
from support.meshes import obj
from support.program import measures_memory

PASSIVE = {"buoyancy": 0, "cooling": 0, "dissipation": 0, "vorticity": 0, "turbulence": 0}
PLUME = {"type": "smoke", "size": [32, 64], "bounds": {"min": [-1, 0], "max": [1, 4]},
         "sources": {"vent": {"position": [0, 0.35], "radius": 0.2}}}


def keyed(*points):
    return {"keys": dict(zip(points[::2], points[1::2]))}


def once(value):
    """A source's value at the first step, and 0 after it."""
    return keyed(0, value, 1e-6, 0)


def puff(middle, sigma):
    """Sources that leave a Gaussian, in steps of 0.02."""
    levels = np.arange(1, 51) / 50
    radii = sigma * np.sqrt(-2 * np.log(levels - 0.01))
    return {f"s{i}": {"position": middle, "radius": radius, "density": once(level), "temperature": 0}
            for i, (level, radius) in enumerate(zip(levels, radii))}


def centre_of(density, settings):
    return np.tensordot(density, centres(settings), density.ndim) / density.sum()


class SmokeTest(FluidTest):
    def frames(self, settings, numbers, part="density", fps=24, others=None, **rest):
        scene = self.write_scene({**(others or {}), "a": {"type": "smoke", **settings}},
                                 [{"path": "#.npy", "bake": f"a.{part}"}],
                                 frames={"range": ",".join(map(str, numbers)), "fps": fps}, **rest)
        self.assertNotIn("warning", self.run_program("bake", scene).stderr)
        return np.array([self.load(f"{number}.npy", len(settings["size"])) for number in numbers])


class TransportTest(SmokeTest):
    def emitted(self, grid, sources):
        return self.frames({**grid, **PASSIVE, "sources": sources}, [2])[0]

    def after_a_turn(self, sources):
        grid = cells(100, 100)
        x, y = np.moveaxis(centres(grid) - 50, -1, 0)
        velocity = np.stack([-y, x], -1) * 2 * np.pi / 157
        np.save(self.folder / "turn.npy", velocity.swapaxes(0, 1).astype("f4"))
        turn = {"type": "file", "path": "turn.npy", "bounds": grid["bounds"], "plane": "xy"}
        [end] = self.frames({**grid, **PASSIVE, "sources": sources, "wind": "turn"}, [158], fps=1,
                            others={"turn": turn})
        return self.emitted(grid, sources), end

    def test_a_puff_drifts_with_the_wind(self):
        for grid, middle, wind in [(cells(128, 64), [24.5, 24.5], [1.5, 0.3]),
                                   (cells(112, 48, 32), [20.5, 16.5, 16.5], [1.5, 0.3, 0])]:
            sources = puff(middle, 4)
            start = self.emitted(grid, sources)
            [end] = self.frames({**grid, **PASSIVE, "sources": sources, "wind": wind}, [49], fps=1)
            self.assertLess(speed(centre_of(end, grid) - middle - 48 * np.array(wind)), 0.5)
            self.assertAlmostEqual(end.sum() / start.sum(), 1, delta=0.03)
            self.assert_between(end.max(), 0.8, 1)
            self.assertGreaterEqual(end.min(), 0)

    def test_a_puff_comes_round(self):
        start, end = self.after_a_turn(puff([50, 75], 5))
        self.assertLess(abs(end - start).sum() / start.sum(), 0.17)
        self.assertGreater(end.max(), 0.82)

    def test_zalesaks_disk_comes_round(self):
        is_disk = speed(centres(cells(100, 100)) - [50, 75]) < 15
        is_disk[47:53, :85] = False
        columns = {x: np.flatnonzero(is_disk[x]).tolist() for x in range(35, 65)}
        start, end = self.after_a_turn({f"s{x}": {**box([x, ys[0]], [x + 1, ys[-1] + 1]), "density": once(1)}
                                        for x, ys in columns.items()})
        self.assertTrue((start == is_disk).all())
        self.assertLess(abs(end - start).sum() / start.sum(), 0.7)
        self.assertAlmostEqual(end.sum() / start.sum(), 1, delta=0.03)

    def test_density_and_heat_decay_at_their_rates(self):
        settings = {**cells(8, 8), **PASSIVE, "dissipation": 0.5, "cooling": 2,
                    "sources": {"s": {"position": [4.5, 4.5], "density": once(3), "temperature": once(-2)}}}
        np.testing.assert_allclose(self.frames(settings, [1, 25])[:, 4, 4], [0, 3 * np.exp(-0.5)], 1e-5)
        np.testing.assert_allclose(self.frames(settings, [25], "temperature")[0, 4, 4], -2 * np.exp(-2), 1e-5)

    def test_a_keyed_source_and_a_keyed_wind_act_in_the_frames_that_are_skipped(self):
        grid = cells(64, 32)
        late = {"position": keyed(0, [2, 2], 1, [12, 16]), "radius": 4,
                "density": keyed(0.99, 0, 1, 1, 1.01, 0)}
        [end] = self.frames({**grid, **PASSIVE, "sources": {"late": late},
                             "wind": keyed(1.5, [0, 0], 2, [20, 0], 2.5, [0, 0])}, [73])
        self.assertLess(speed(centre_of(end, grid) - [22, 16]), 0.3)


class ForceTest(SmokeTest):
    def test_a_hot_ball_starts_to_rise_as_its_added_mass_allows(self):
        # It must push aside half of its own mass of air, or in 2D all of it.
        for size, share in [([128, 128], 1 / 2), ([48, 48, 48], 2 / 3)]:
            middle = [side // 2 for side in size]
            [velocity] = self.frames({**cells(*size), **PASSIVE, "buoyancy": 6,
                                      "sources": {"s": {"position": middle, "radius": 7, "temperature": 2}}},
                                     [4], "velocity")
            self.assertAlmostEqual(velocity[tuple(middle)][1] / (6 * 2 * 3 / 24), share, delta=0.03)

    def test_a_plume_rises_rolls_and_leaves_by_the_top(self):
        early, late, later = self.frames(PLUME, [13, 241, 481])
        self.assertFalse((early[:, 32:] > 0.01).any())
        self.assertGreater(late[:, 48:].max(), 0.1)
        self.assert_between(later.sum() / late.sum(), 0.4, 2.5)
        self.assertGreater(rms(late - late[::-1]), 0.03)
        self.assertGreater(rms(self.frames({**PLUME, "seed": 1}, [241]) - late), 0.03)
        [calm] = self.frames({**PLUME, "turbulence": 0, "vorticity": 0}, [25])
        self.assertLess(rms(calm - calm[::-1]), 2e-3)

    def test_confinement_keeps_swirls_alive(self):
        def spin(vorticity):
            [v] = self.frames({**PLUME, "turbulence": 0, "vorticity": vorticity}, [37], "velocity")
            return rms(np.gradient(v[..., 1], axis=0) - np.gradient(v[..., 0], axis=1))
        self.assertGreater(spin(8), 1.15 * spin(0))

    def test_a_source_blows_its_smoke(self):
        jet = {"position": [-0.6, 2], "radius": 0.15, "velocity": [2, 0]}
        [density] = self.frames({**PLUME, **PASSIVE, "sources": {"jet": jet}}, [19])
        x, y = centre_of(density, PLUME)
        self.assertGreater(x, -0.3)
        self.assertAlmostEqual(y, 2, delta=0.01)

    def test_wind_bends_a_plume_and_an_open_border_lets_it_out(self):
        for border, least, most in [("hold", 0, 0.1), ("open", 0.3, 10)]:
            settings = {**PLUME, "wind": [0.2, 0], "border": border, "warmup": 5}
            self.assertGreater(centre_of(self.frames(settings, [1])[0], PLUME)[0], 0.1)
            self.assert_between(self.frames(settings, [1], "velocity")[0, :, -1, 1].max(), least, most)

    def test_a_warm_up_is_the_same_as_a_later_frame(self):
        self.assertTrue((self.frames({**PLUME, "warmup": 1}, [1, 3]) == self.frames(PLUME, [25, 27])).all())


class WallTest(SmokeTest):
    def test_no_smoke_passes_a_thin_roof(self):
        x, y = np.moveaxis(centres(PLUME), -1, 0)
        for slope in (0, 0.3, 1, -1):
            roof = sheets([(-2, 2 - 2 * slope), (2, 2 + 2 * slope)])[..., [0, 2, 1]]
            objects = {"roof": {"shape": "mesh", "path": self.write("roof.obj", obj(roof))}}
            [density] = self.frames({**PLUME, "walls": [{"object": "roof"}]}, [120], objects=objects)
            height = y - 2 - slope * x
            self.assertGreater(density[(height < 0) & (height > -0.3)].max(), 0.1)
            self.assertLess(density[height > 0].max(), 1e-4)

    def test_a_piston_pushes_the_air_before_it(self):
        grid = cells(64, 16)
        tube = [box([0, 0], [64, 1]), box([0, 15], [64, 16])]
        piston = {"shape": "box", "size": [4, 20, 4], "position": keyed(0, [8, 8, 0], 2, [32, 8, 0])}
        region = box(keyed(0, [6, 0], 2, [30, 0]), keyed(0, [10, 16], 2, [34, 16]))
        for wall in ({"object": "piston"}, region):
            settings = {**grid, **PASSIVE, "walls": [*tube, wall],
                        "sources": {"s": {"position": [30, 8], "radius": 4, "density": once(1)}}}
            [density] = self.frames(settings, [25], objects={"piston": piston})
            self.assertLess(speed(centre_of(density, grid) - [42, 8]), 1)
            [velocity] = self.frames(settings, [25], "velocity", objects={"piston": piston})
            self.assertLess(abs(velocity[30:, 1:15] - [12, 0]).max(), 0.3)


class LoopTest(SmokeTest):
    def test_a_loop_has_no_seam(self):
        for seed in (1, 2, 3):
            frames = self.frames({**PLUME, "size": [64, 128], "loop": 2, "seed": seed}, range(1, 51))
            changes = [rms(after - before) for before, after in zip(frames, frames[1:49])]
            self.assertTrue((frames[48:] == frames[:2]).all())
            self.assertGreater(min(changes), 0.005)
            self.assertLess(changes[-1] / np.mean(changes[:-1]), 1.3)
            self.assertLess(max(changes) / np.mean(changes), 1.5)


class FireTest(SmokeTest):
    def test_the_temperature_glows_and_bends_light_as_a_stored_grid_does(self):
        grid = {"size": [16, 24, 16], "bounds": {"min": [-1, 0, -1], "max": [1, 3, 1]}}
        fire = {"type": "smoke", **grid, "warmup": 1,
                "sources": {"s": {"position": [0, 0.4, 0], "radius": 0.3}}}
        [heat] = self.bake({"fire": fire}, "fire.temperature")

        def picture(ref):
            flame = {"bake": ref, "albedo": 0, "emission": {"bake": ref, "ramp": {"0": 0, "1": [4, 1, 0]}}}
            self.run_program("render", self.write_scene(
                {"fire": fire, "stored": self.stored("heat", heat, **grid)},
                [{"path": "fire.exr", "passes": ["color", "deflection"]}],
                camera={"position": [0, 1.5, 6], "look_at": [0, 1.5, 0]},
                render={"size": [24, 24], "samples": 1},
                fields={"haze": {"type": "grid", "bake": ref, "strength": -0.01}},
                fog={"volumes": {"flame": flame}}))
            return self.read_image("fire.exr", "R,deflection")

        simulated = picture("fire.temperature")
        self.assertGreater(simulated[..., 0].max(), 0.5)
        self.assertGreater(simulated[..., 1].max(), 1e-3)
        self.assertTrue((simulated == picture("stored")).all())


class ResumingTest(SmokeTest):
    def scene(self, first_heat=1, **settings):
        """With all that can change from frame to frame: a baked wind, a wall, a source and a force."""
        grid = {"size": [19, 24, 14], "bounds": {"min": [-0.95, 0, -0.7], "max": [0.95, 2.4, 0.7]}}
        vent = {"position": keyed(0, [0, 0.3, 0], 1, [0.4, 0.3, 0]), "radius": 0.25}
        smoke = {"type": "smoke", **grid, "sources": {"vent": vent}, "walls": [{"object": "ball"}],
                 "wind": "breeze", "buoyancy": keyed(0.1, 20 * first_heat, 0.2, 20), **settings}
        ball = {"shape": "sphere", "radius": 0.3, "position": keyed(0, [-0.5, 1, 0], 1, [0.5, 1, 0])}
        outputs = [{"path": f"{part}#.npy", "bake": f"a.{part}"} for part in ("density", "velocity")]
        breeze = {"type": "curl", **grid, "rms_speed": 0.3, "evolve": 2}
        return self.write_scene({"breeze": breeze, "a": smoke}, outputs, objects={"ball": ball},
                                frames={"range": "1-9", "fps": 12})

    def last_frame(self, scene, *options):
        self.log = self.run_program("bake", scene, "-v", *options).stderr
        return self.read("density9.npy") + self.read("velocity9.npy")

    def test_a_frame_has_the_same_bits_however_it_is_reached(self):
        for name, settings in [("plain", {"warmup": 0.25}), ("loop", {"loop": 0.5, "warmup": 0.5})]:
            scene = self.scene(**settings)
            expected = self.last_frame(scene)
            for simd, threads in zip(self.instruction_sets(), (1, 3, 1, 2)):
                alone = self.last_frame(scene, "--frames", 9, "--simd", simd, "-j", threads)
                self.assertEqual(alone, expected)
            self.run_program("bake", scene, "--frames", "2,6", "--cache", name)
            self.assertEqual(self.last_frame(scene, "--frames", "1,9", "--cache", name), expected)
            if name == "plain":
                self.assertIn("from frame 6", self.log)
            else:
                self.assertNotIn("steps", self.log)

    def test_a_change_to_an_earlier_frame_is_not_missed(self):
        before = self.last_frame(self.scene(), "--frames", "5,9", "--cache", "cache")
        after = self.last_frame(self.scene(first_heat=2), "--frames", 9, "--cache", "cache")
        self.assertNotEqual(after, before)
        self.assertEqual(after, self.last_frame(self.scene(first_heat=2)))


class MistakeTest(SmokeTest):
    def test_settings_that_cannot_work(self):
        self.assert_refused({**PLUME, "wind": [1e5, 0]}, "substeps")
        self.assert_refused({**PLUME, "buoyancy": 1e9}, "substeps")
        self.assert_refused({**PLUME, "loop": 2, "dissipation": 0}, "'dissipation' must be above 0")
        self.assert_refused({**PLUME, "loop": 0.01}, "two frames")
        self.assert_refused({**PLUME, "warmup": 1e9}, "over the limit")
        self.assert_refused({**cells(8, 8, 8), "type": "smoke", "wind": [1, 0]}, "needs 3 numbers")
        growing = {**PLUME, "bounds": {"min": [-1, 0], "max": keyed(0, [1, 4], 1, [2, 5])}}
        scene = self.write_scene({"a": growing}, OUTPUT, frames={"range": "3"})
        self.assertIn("cannot be animated", self.run_program("bake", scene, code=2).stderr)

    def test_regions_that_do_nothing_get_a_warning(self):
        for wall, message in [(box([-1, 0], [1, 1]), "source 'vent' is wholly inside a wall"),
                              (box([5, 0], [6, 1]), "this wall does nothing")]:
            scene = self.write_scene({"a": {**PLUME, "walls": [wall]}})
            self.assertIn(message, self.run_program("check", scene).stderr)

    def test_extreme_settings_give_finite_smoke_or_a_message(self):
        small = {**PLUME, "size": [8, 16]}
        for settings in [{"size": [1, 2]}, {"cooling": 1e9, "dissipation": 1e9}, {"buoyancy": -300},
                         {"wind": [0, 0], "turbulence": 300}, {"eddy_size": 1e12}]:
            self.assertTrue(np.isfinite(self.frames({**small, **settings}, [12], "velocity")).all())
        scene = self.write_scene({"a": {**small, "vorticity": 1000}}, OUTPUT, frames={"range": "9", "fps": 1})
        self.assertIn("substeps", self.run_program("bake", scene, code=2).stderr)

    @measures_memory
    def test_the_estimate_covers_the_memory(self):
        grid = {"size": [64, 64, 64], "bounds": {"min": [-1, 0, -1], "max": [1, 2, 1]}}
        for settings in [{"wind": [0.1, 0, 0]}, {"loop": 0.5, "warmup": 0}]:
            smoke = {"type": "smoke", **grid, "sources": {"s": {"position": [0, 0.4, 0], "radius": 0.2}}}
            scene = self.write_scene({"a": {**smoke, **settings}}, OUTPUT, frames={"range": "3"})
            self.assert_estimate_covers_memory(scene)
