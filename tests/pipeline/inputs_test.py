"""Input files within one batch: one version of each, prepared once, within a bound on memory."""

import os
import subprocess
import threading

import numpy as np

from support.pictures import png
from support.program import PATIENCE, ProgramTest, measures_memory

TRIANGLE = "mtllib m.mtl\nusemtl m\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def flat(value, side):
    return png(np.full((side, side, 3), value, "u1"))


class InputsTest(ProgramTest):
    def run_with_a_change(self, change, *arguments):
        """Makes the change once the scenes have been checked: a last one is a pipe, and holds the run up."""
        os.mkfifo(self.folder / "gate.yaml")
        process = self.start_program("render", *arguments, "gate.yaml", "-q", "-j", "1",
                                     stderr=subprocess.PIPE, text=True)
        with open(self.folder / "gate.yaml", "w") as gate:
            change()
            gate.write("outputs: []")
            os.replace(self.folder / self.write("open.yaml", "outputs: []"), gate.name)  # if it is read again
        return process.wait(PATIENCE), process.stderr.read()

    def values_in(self, folder):
        return [float(np.load(path).mean()) for path in (self.folder / folder).iterdir()]

    def test_scenes_includes_and_grids_that_are_saved_during_a_run_keep_their_version(self):
        def save(value):
            np.save(self.folder / "in.npy", np.full((3, 3), value, "f4"))
            self.write("common.yaml",
                       f"bakes: {{b: {{type: file, path: in.npy, remap: {{0: {value}, 9: 9}}}}}}")

        save(1)
        for i in range(700):  # more scenes and text than a batch keeps parsed
            self.write(f"many/{i}.yaml", "#" * 3000 + "\ninclude: ../common.yaml\n"
                       "outputs: [{path: out/$scene.npy, bake: b}]")
        self.assertEqual(self.run_with_a_change(lambda: save(2), "many"), (0, ""))
        np.testing.assert_allclose(self.values_in("out"), [1 + 8 / 9] * 700, rtol=1e-6)

    def test_a_large_file_that_changes_after_it_was_let_go_is_an_error(self):
        def save(value):
            for i in range(8):
                np.save(self.folder / f"{i}.npy", np.full((600, 600), value + i / 100, "f4"))

        save(1)
        for i in range(8):
            self.write(f"many/{i}.yaml", f"bakes: {{b: {{type: file, path: ../{i}.npy}}}}\n"
                       "outputs: [{path: out/$scene.npy, bake: b}]")
        code, errors = self.run_with_a_change(lambda: save(2), "many", "--max-memory", "8M", "--keep-going")
        self.assertEqual(code, 3)
        self.assertIn("changed during the run", errors)
        self.assertTrue(all(value < 2 for value in self.values_in("out")))

    def test_variants_share_a_model_whose_files_can_be_read_only_once(self):
        for name, content in [("m.obj", TRIANGLE.encode()), ("m.mtl", b"newmtl m\nmap_Kd m.png\n"),
                              ("m.png", flat(255, 2))]:
            os.mkfifo(self.folder / name)
            threading.Thread(target=(self.folder / name).write_bytes, args=[content], daemon=True).start()
        self.write("s.yaml", """
            vars: {sky: 1}
            camera: {position: [0, 0, 2], look_at: [0, 0, 0]}
            render: {size: [2, 2]}
            environment: {color: $sky}
            objects: {o: {shape: mesh, path: m.obj}}
            outputs: [{path: $sky.exr}]""")
        self.run_program("render", "s.yaml", "--each", "sky=1-3", "-j", "3")
        self.assertAlmostEqual(self.read_image("3.exr", "R").mean(), 3, delta=0.03)

    def test_equal_models_in_two_folders_keep_their_own_materials(self):
        for folder, red in [("a", 0.25), ("b", 0.75)]:
            self.write(f"{folder}/m.obj", TRIANGLE)
            self.write(f"{folder}/m.mtl", f"newmtl m\nKd {red} 0 0\n")
        self.write("s.yaml", """
            vars: {from: a}
            camera: {position: [0, 0, 2], look_at: [0, 0, 0]}
            render: {size: [2, 2]}
            environment: {color: 1}
            objects: {o: {shape: mesh, path: $from/m.obj}}
            outputs: [{path: $from.exr}]""")
        self.run_program("render", "s.yaml", "--each", "from=a,b", "--cache", "cache")
        np.testing.assert_allclose([self.read_image(f"{name}.exr", "R").mean() for name in "ab"],
                                   [0.25, 0.75], atol=0.01)

    @measures_memory
    def test_inputs_that_are_done_with_stay_within_the_bound(self):
        for i in range(1, 31):
            np.save(self.folder / f"{i}.npy", np.full((1000, 1000), i, "f4"))
        self.write("s.yaml", "vars: {n: 1}\nbakes: {b: {type: file, path: $n.npy}}\n"
                   "outputs: [{path: out/$n.npy, bake: b}]")
        one = self.peak_memory("check", "s.yaml")
        self.assertLess(self.peak_memory("check", "s.yaml", "--each", "n=1-30", "--max-memory", "40M"),
                        one + 45_000)


@measures_memory
class PictureMemoryTest(ProgramTest):
    SIDE = 2048
    KILOBYTES = SIDE * SIDE * 3 // 1024  # at a byte a sample

    def extra_memory(self, scene, *options, code=0):
        """Beyond that of an empty scene."""
        plain = "camera: {}\nrender: {size: [2, 2], samples: 1}\n"
        return (self.peak_memory("render", self.write("s.yaml", plain + scene), *options, code=code)
                - self.peak_memory("render", self.write("plain.yaml", plain)))

    def textured(self, names):
        return "objects:\n" + "".join(
            f"  o{i}: {{shape: sphere, material: {{color: {{image: {name}}}}}}}\n"
            for i, name in enumerate(names))

    def test_a_texture_of_bytes_is_held_as_bytes(self):
        self.assertLess(self.extra_memory(self.textured([self.write("t.png", flat(9, self.SIDE))])),
                        1.5 * self.KILOBYTES)

    def test_an_exr_sky_is_held_once_and_without_its_other_layers(self):
        self.oiiotool("--pattern", "constant:color=0.5", f"{self.SIDE}x{self.SIDE}", 6,
                      "--chnames", "R,G,B,AO.R,AO.G,AO.B", "-d", "half", "-o", "sky.exr")
        self.assertLess(self.extra_memory("environment: {type: image, path: sky.exr}"), 7 * self.KILOBYTES)

    def test_textures_over_the_limit_are_refused_before_they_pass_it(self):
        names = [self.write(f"{i}.png", flat(i, self.SIDE)) for i in range(8)]
        self.write("m.obj", TRIANGLE + "".join(f"usemtl m{i}\nf 1/1 2/1 3/1\n" for i in range(8)))
        self.write("m.mtl", "".join(f"newmtl m{i}\nmap_Kd {name}\n" for i, name in enumerate(names)))
        limit = 3 * self.KILOBYTES
        for scene in self.textured(names), "objects: {o: {shape: mesh, path: m.obj}}":
            self.assertLess(self.extra_memory(scene, "--max-memory", f"{limit}K", code=2), limit + 4000)


class StillsTest(ProgramTest):
    def test_a_picture_is_rendered_again_only_when_it_changes(self):
        self.write("s.yaml", """
            frames: {range: 1-7, fps: 1}
            camera: {}
            render: {size: [20, 20]}
            environment: {color: {keys: {2: 0.25, 3: 0.5}}}
            outputs: [{path: "#.exr"}]""")
        self.assertEqual(self.run_json("render", "s.yaml")["scenes"][0]["computed"], 2)
        self.assertEqual([self.read_image(f"{frame}.exr", "G").mean() for frame in [1, 3, 4, 7]],
                         [0.25, 0.25, 0.5, 0.5])

    def test_keyframes_that_are_shared_or_keyed_themselves(self):
        self.write("s.yaml", """
            vars: {rise: &rise {0: 0, 4: 1}}
            frames: {range: 1-5, fps: 1}
            bakes:
              a: {type: noise, size: [1, 1], remap: {0: {keys: *rise}}}
              b: {type: noise, size: [1, 1], remap: {0: {keys: *rise, ease: smooth}}}
              c: {type: noise, size: [1, 1], remap: {0: {keys: {0: 0, 4: {keys: *rise}}}}}""")
        self.run_program("render", "s.yaml", "--set",
                         "outputs=[" + ",".join(f"{{path: '{n}#.npy', bake: {n}}}" for n in "abc") + "]")
        self.assertEqual([np.load(self.folder / f"{name}2.npy").item() for name in "abc"],
                         [1 / 4, 3 / 16 - 2 / 64, 1 / 16])
