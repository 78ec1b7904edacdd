"""What is found before any work: errors of every kind in one run, collisions, and doubtful settings."""

import os

from support.examples import noise
from support.program import ProgramTest

# Each line but the first has one error, of a kind that a different stage finds.
MANY_ERRORS = """\
frames: {range: 1-2}
camera: {fovv: 30}
environment: {type: image, path: gone.exr}
objects: {rock: {shape: mesh, path: damaged.obj}}
fields: {haze: {type: grid, bake: flat, strength: 1}}
fog: {volumes: {smoke: {bake: flat}}}
bakes: {flat: {type: noise, size: [4, 4]}, broken: {type: noise, size: [0, 4]},
  wind: {type: curl, size: [4, 4], remap: {0: 1}},
  camp: {type: scalar, size: [4, 4], layers: {heat: {}}, emitters: {a: {position: [1, 1], value: {het: 1}}}},
  lost: {type: distance, size: [4, 4], objects: [nobody]},
  loop: {type: noise, size: [4, 4], modulate: loop}}
outputs: [{path: "a#.png"}, {path: ./a%01d.png},
  {path: unnumbered.exr},
  {path: "part#.npy", bake: flat.zz},
  {path: "report#.json", bake: flat},
  {path: "a#.png/inside.png"}]
"""


class CheckingTest(ProgramTest):
    def errors(self, *arguments):
        return self.run_json("check", *arguments, code=2)["scenes"][0]["errors"]

    def test_no_error_hides_another(self):
        self.write("damaged.obj", "v 0 0 0\nf 1 2 3\n")
        errors = self.errors(self.write("s.yaml", MANY_ERRORS))
        self.assertEqual([error["line"] for error in errors], list(range(2, 17)), errors)

    def test_an_error_causes_no_others(self):
        self.write("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("s.yaml", """
            objects: {rock: {shape: mesh, path: good.obj, rotatoin: [0, 9, 0]}}
            fields: {haze: {type: grid, bake: plume, strength: 1}}
            bakes:
              near: {type: distance, size: [4, 4, 4], objects: [rock]}
              plume: {type: noise, size: [4, 4, 4], modulate: near}
            outputs: [{path: a.png}, {path: a.npy, bake: plume}]""")
        self.assertEqual([error["line"] for error in self.errors("s.yaml")], [2])

    def test_missing_includes_are_all_reported_with_the_rest(self):
        self.write("s.yaml", "include: [a.yaml, b.yaml]\ncamera: {fovv: 1}\n"
                             "objects: {o: {material: from_a, radius: $from_b}}")
        self.assertEqual([(error["line"], error["column"]) for error in self.errors("s.yaml")],
                         [(1, 11), (1, 19), (2, 10)])

    def test_render_refuses_what_check_does_even_if_no_output_needs_it(self):
        self.write("s.yaml", noise("[{path: n.npy, bake: n}]")
                   + "fields: {f: {type: grid, bake: n, strength: 1}}")
        self.assertIn("3D bake", self.run_program("render", "s.yaml", code=2).stderr)

    def test_the_command_line_can_set_the_includes(self):
        self.write("base.yaml", noise("[{path: n.npy, bake: n}]"))
        self.run_program("bake", self.write("s.yaml", "include: gone.yaml"), "--set", "include=[base.yaml]")
        self.assertTrue(self.read("n.npy"))

    def test_includes_that_are_too_much_together_are_refused_unparsed(self):
        # Parsing either would find that its bracket is never closed.
        for name in ["a.yaml", "b.yaml"]:
            self.write(name, "vars: [" + "1," * 2_600_000)
        (error,) = self.errors(self.write("s.yaml", "include: [a.yaml, b.yaml]"))
        self.assertIn("5 million", error["message"])

    def test_a_sweep_says_its_error_once_and_has_a_limit(self):
        self.write("s.yaml", noise("[{path: n.npy, bake: n}]"))
        done = self.run_program("check", "s.yaml", "--each", "seed=1-50", code=2)
        self.assertEqual(done.stderr.count("error:"), 1)
        done = self.run_program("check", "s.yaml", "--each", "seed=1-101", "--frames", "1-100000", code=2)
        self.assertIn("10 million frames", done.stderr)

    def test_an_empty_folder_or_a_missing_list_fails_as_a_scene_does(self):
        os.mkdir(self.folder / "empty")
        self.write("s.yaml", noise("[{path: n.npy, bake: n}]"))
        scenes = self.run_json("bake", "empty", "@gone.txt", "s.yaml", "--keep-going", code=2)["scenes"]
        self.assertEqual([scene["ok"] for scene in scenes], [False, False, True])

    def test_likely_slips_get_a_word_and_still_run(self):
        for scene, arguments, words in [
            ("objects: {o: {shape: box}}", [], "all black"),
            ("environment: {color: 1}\nmaterials: {m: {color: [255, 128, 0]}}", [], "above 1"),
            ("camera: {type: orthographic}\nfields: {f: {type: luneburg}}\n"
             "outputs: [{path: s.exr, passes: shift}]", [], "no backdrop"),
            ("environment: {color: 1}", ["-o", "picture.png"], "names a folder"),
        ]:
            with self.subTest(words):
                self.write("s.yaml", "render: {size: [4, 4]}\n" + scene)
                messages = self.run_program("render", "s.yaml", *arguments).stderr
                self.assertIn(words, messages)
                self.assertEqual(messages.count("warning:") + messages.count("note:"), 1)
