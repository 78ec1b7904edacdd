"""`$frame`: each frame must equal a still that has its number written out."""

import numpy as np

from support.pictures import exr, png
from support.program import ProgramTest, measures_memory

BALL = """
    camera: {position: [0, 1, 4], look_at: [0, 0, 0]}
    environment: {type: gradient, zenith: 1, horizon: 0.5, ground: 0}
    objects: {ball: {shape: sphere}}
"""


class FrameNumberTest(ProgramTest):
    def assert_frames_equal_stills(self, scene, extension, frames=(9, 10, 11)):
        """`scene` writes $out."""
        self.write("film.yaml", f"frames: {{range: '{','.join(map(str, frames))}'}}\n"
                                f"vars: {{out: 'film.#.{extension}'}}\ninclude: scene.yaml")
        self.write("still.yaml", f"vars: {{out: 'still.$frame.{extension}', frame: 0}}\ninclude: scene.yaml")
        self.write("scene.yaml", scene)
        self.run_program("render", "film.yaml", "--cache", "cache")
        self.run_program("render", "still.yaml", "--each", f"frame={','.join(map(str, frames))}")
        film = [self.read(f"film.{frame}.{extension}") for frame in frames]
        self.assertEqual(film, [self.read(f"still.{frame}.{extension}") for frame in frames])
        self.assertEqual(len(set(film)), len(frames))

    def test_each_frame_has_its_own_noise(self):
        self.assert_frames_equal_stills(BALL + """
    render: {size: [8, 8], samples: 2, seed: $frame}
    outputs: [{path: $out}]""", "exr", frames=(0, 1, 2))

    def test_in_counts_lists_keyframes_expressions_and_other_variables(self):
        for bake in ["{type: noise, size: [$frame, 2]}",
                     "{type: noise, size: [4, 4], seed: $both}",
                     "{type: noise, size: [4, 4], amplitude: {keys: {0: $frame, 9: $frame}}}",
                     "{type: math, size: [2, 2], expr: '$frame / 2 + 0.${same:03}'}"]:
            with self.subTest(bake):
                self.assert_frames_equal_stills(f"""
                    vars: {{same: $frame, both: "${{frame}}0$frame"}}
                    bakes: {{b: {bake}}}
                    outputs: [{{path: $out, bake: b}}]""", "npy")

    def test_input_files_and_names_need_exist_only_for_the_frames_that_are_made(self):
        for frame in 9, 10, 11:
            self.write(f"in.{frame:03}.png", png(np.full((2, 2, 1), frame, np.uint8)))
        self.assert_frames_equal_stills("""
            bakes: {b: {type: file, path: "in.${frame:03}.png"}}
            outputs: [{path: $out, bake: b}]""", "npy")
        (self.folder / "in.009.png").unlink()
        self.run_program("bake", "film.yaml", "--frames", "10-11")
        self.assertRegex(self.run_program("bake", "film.yaml", code=2).stderr, r"scene.yaml:2:.*in\.009\.png")

        self.assert_frames_equal_stills("""
            bakes: {b7: {type: noise, size: [2, 2]}, b8: {type: noise, size: [3, 3]}}
            outputs: [{path: $out, bake: b$frame}]""", "npy", frames=(7, 8))
        self.assertRegex(self.run_program("bake", "film.yaml", "--frames", "9", code=2).stderr,
                         r"'b9'.*\(in frame 9\)")

    @measures_memory
    def test_a_sequence_of_inputs_may_be_larger_than_the_memory(self):
        for frame in range(1, 25):
            np.save(self.folder / f"{frame}.npy", np.full((700, 700), frame, "f4"))
            self.write(f"{frame}.png", png(np.full((700, 700, 3), frame, "u1")))
            self.write(f"{frame}.obj", f"v 0 0 -{frame}\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 9000)
        self.write("s.yaml", """
            frames: {range: 1-24}
            camera: {}
            render: {size: [2, 2], samples: 1}
            environment: {type: image, path: $frame.png}
            objects: {o: {shape: mesh, path: $frame.obj}}
            bakes: {b: {type: file, path: $frame.npy}}
            outputs: [{path: out/$frame.npy, bake: b}, {path: out/$frame.exr}]""")
        one = self.peak_memory("render", "s.yaml", "--frames", "1")
        self.assertLess(self.peak_memory("render", "s.yaml", "--max-memory", "30M"), one + 50_000)
        means = [np.load(self.folder / f"out/{frame}.npy").mean() for frame in range(1, 25)]
        np.testing.assert_allclose(means, range(1, 25), rtol=1e-6)

    def test_the_file_of_a_later_frame_gets_its_warning(self):
        for frame, value in enumerate([1, np.inf, 1], start=1):
            self.write(f"{frame}.exr", exr({"Y": np.full((1, 2), value, "f2")}))
        self.write("s.yaml", "frames: {range: 1-3}\nenvironment: {type: image, path: $frame.exr}")
        self.assertRegex(self.run_program("check", "s.yaml").stderr, r"^2.exr: warning: .*infinite.*\n$")

    def test_a_wall_that_it_places_moves(self):
        wind = """
            frames: {range: 1-3, fps: 1}
            objects: {rock: {shape: sphere, position: [%s, 4, 4]}}
            bakes: {wind: {type: curl, size: [8, 8, 8], obstacles: [rock]}}
            outputs: [{path: "#.npy", bake: wind}]"""
        self.run_program("bake", self.write("a.yaml", wind % "$frame"), "-o", "a")
        self.run_program("bake", self.write("b.yaml", wind % "{keys: {0: 1, 2: 3}}"), "-o", "b")
        self.assertEqual(self.files_in("a"), self.files_in("b"))

    def test_it_numbers_outputs(self):
        self.write("s.yaml", """
            frames: {range: "9,10"}
            vars: {name: "$frame/$$frame"}
            bakes: {b: {type: noise, size: [2, 2]}}
            outputs: [{path: "$name.${frame:03}.npy", bake: b}]""")
        self.run_program("bake", "s.yaml", "-o", "out")
        self.assertEqual(set(self.files_in("out")), {"9/$frame.009.npy", "10/$frame.010.npy"})

    def test_a_declared_variable_wins(self):
        self.write("7.yaml", "bakes: {b: {type: noise, size: [$frame, 2]}}")
        self.write("s.yaml", """
            vars: {frame: 7}
            include: $frame.yaml
            frames: {range: 1-2, fps: $frame}
            outputs: [{path: "$frame.#.npy", bake: b}]""")
        self.run_program("bake", "s.yaml")
        self.assertEqual(np.load(self.folder / "7.2.npy").shape, (2, 7))

    def test_where_it_cannot_stand(self):
        for scene, message in [
                ("frames: {range: 1-$frame}", "s.yaml:1:17: error: 'frames' is the same for all frames"),
                ("vars: {n: $frame}\nframes: {fps: $n}", "s.yaml:2:15: error: 'frames' is the same"),
                ("include: [part$frame.yaml]", "s.yaml:1:11: error: 'include' is the same for all frames"),
                ("vars: {n: 1$frame}\nrender: {seed: '${n:04}'}", "padding needs a whole number"),
                ("frames: {range: '1,200'}\ncamera: {fov: $frame}", "(in frame 200)")]:
            with self.subTest(scene):
                errors = self.run_program("check", self.write("s.yaml", scene), code=2).stderr
                self.assertIn(message, errors)
                self.assertEqual(errors.count("error:"), 1, errors)
