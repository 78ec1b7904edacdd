"""`render`, `bake` and `check`: their arguments, their documents and their exit codes."""

import os
import pty

from support.examples import write_examples
from support.program import ProgramTest


class CommandsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_examples(self)

    def test_render_lists_its_outputs(self):
        done = self.run_program("render", "yard.yaml", "-o", "a/b")
        self.assertIn("a/b/yard.png", done.stdout)
        self.assertEqual(done.stderr, "")
        (scene,) = self.run_json("render", "yard.yaml", "-o", "a/b")["scenes"]
        self.assertGreater(scene.pop("seconds"), 0)
        outputs = [{"path": name, "bytes": len(self.read(name))} for name in ["a/b/yard.exr", "a/b/yard.png"]]
        self.assertEqual(scene, {"scene": "yard.yaml", "ok": True, "errors": [], "outputs": outputs,
                                 "computed": 2 + 6, "cached": 0})

    def test_quiet_and_verbose(self):
        quiet = self.run_program("render", "yard.yaml", "-q")
        self.assertEqual(quiet.stdout + quiet.stderr, "")
        self.assertIn("bake grain", self.run_program("render", "yard.yaml", "-v").stderr)

    def test_default_outputs(self):
        bakes = "bakes: {a: {type: noise, size: [4, 4]}, b: {type: curl, size: [4, 4, 4]}}\n"
        tiny = "render: {size: [4, 4]}\n"
        for i, (text, names) in enumerate([
                (tiny, "s.exr s.png"), (bakes, "a.exr b.exr"), (bakes + tiny + "camera: {}", "s.exr s.png"),
                (bakes + "frames: {range: '3,12'}", "a.0003.exr a.0012.exr b.0003.exr b.0012.exr"),
                (tiny + "frames: {range: 1-2}", "s.0001.exr s.0001.png s.0002.exr s.0002.png")]):
            self.run_program("render", self.write("s.yaml", text), "-o", i)
            self.assertEqual(sorted(self.files_in(str(i))), names.split())

    def test_bake_writes_only_bakes_and_readies_the_cache_for_pictures(self):
        self.run_program("bake", "film.yaml", "-o", "out")
        self.assertEqual(sorted(self.files_in("out")), ["gusts-book.npy", *(f"gusts.{i}.npy" for i in "123")])
        self.run_program("bake", "yard.yaml", "--cache", "cache")
        (scene,) = self.run_json("render", "yard.yaml", "--cache", "cache")["scenes"]
        self.assertEqual((scene["cached"], scene["computed"]), (2, 6))

    def test_check_tells_all_and_writes_nothing(self):
        self.write("bad.yaml", "camera: {fvo: 3}\nbakes:\n  é: {type: file, path: gone.png}\n"
                               "outputs: [{path: a.exr}, {path: a.exr}]")
        before = self.files_in(".")
        good, bad = self.run_json("check", "yard.yaml", "bad.yaml", "-o", "out", "--cache", "c",
                                  code=2)["scenes"]
        self.assertEqual(good, {"scene": "yard.yaml", "ok": True, "errors": []})
        self.assertEqual([(error["file"], error["line"], error["column"]) for error in bad["errors"]],
                         [("bad.yaml", 1, 10), ("bad.yaml", 3, 25), ("bad.yaml", 4, 33)])
        self.assertEqual(self.files_in("."), before)
        self.assertFalse((self.folder / "out").exists())

    def test_the_order_and_the_form_of_options_do_not_matter(self):
        self.run_program("render", "yard.yaml", "-o", "a", "-D", "seed=-2", "-D", "eye=2",
                         "--set", "camera={position: [-1, $eye, 5]}", "--set", "camera.fov=30")
        self.run_program("-q", "--set=camera.fov=30", "render", "-Deye=2", "--output-dir=b", "-D", "seed=-2",
                         "--set=camera={position: [-1, $eye, 5]}", "yard.yaml")
        self.run_program("render", "yard.yaml", "-o", "c")
        self.assertEqual(self.files_in("a"), self.files_in("b"))
        self.assertNotEqual(self.files_in("a"), self.files_in("c"))

    def test_bad_usage_names_its_cause(self):
        for arguments, cause in [
                ("--croop 1", "--crop"), ("--crop 1,2,3", "X,Y,W,H"), ("--crop 60,0,11,4", "outside"),
                ("--crop=-1,0,4,4", "-1"), ("-j 0", "--threads"), ("--simd mmx", "mmx"),
                ("--frames 3-1", "backward"), ("--shard 1/2", "--cache"), ("--shard 3/2 --cache c", "K/N"),
                ("-D sede=1", "'seed'"), ("-D seed", "NAME=VALUE"), ("--set render.samples=0", "range"),
                ("--set render.sampels=1", "'samples'"), ("--only *.vdb", "no output matches"),
                ("--each seed", "--each"), ("--max-memory lots", "4G"), ("gone.yaml", "gone.yaml"),
                ("@gone.txt", "gone.txt")]:
            with self.subTest(arguments):
                done = self.run_program("render", "yard.yaml", "-o", "out", "--json", *arguments.split(),
                                        code=2)
                self.assertIn(cause, done.stderr)
                self.assertIn('"ok": false', done.stdout)
                self.assertFalse((self.folder / "out").exists())

    def test_slips_from_other_formats_are_named(self):
        self.assertIn("fence", self.run_program("check", "-", input="```yaml\nfog: {}\n```\n", code=2).stderr)
        self.assertIn("with #", self.run_program("check", "-", input='{\n // a\n "fog": {}}', code=2).stderr)
        self.assertIn("empty", self.run_program("check", self.write("nothing.yaml", "")).stderr)

    def test_an_error_far_down_a_file_quotes_its_line(self):
        for count in [2047, 2048, 2049, 9000]:
            done = self.run_program("check", "-", input="#\n" * count + "fgo: {}\n" + "#\n" * 3000, code=2)
            self.assertIn(f":{count + 1}:1: error", done.stderr)
            self.assertIn("\n  fgo: {}\n  ^", done.stderr)

    def test_includes_merge_and_keep_their_own_folders(self):
        self.write("shots/near.yaml", "include: [..\\yard.yaml]\nvars: {eye: 2}\nrender: {samples: 1}\n")
        self.run_program("render", "shots/near.yaml")
        self.run_program("render", "yard.yaml", "-D", "eye=2", "--set", "render.samples=1")
        self.assertEqual(self.read("near.exr"), self.read("yard.exr"))

    def test_colour_is_for_terminals_that_want_it(self):
        for no_color, expected in [("", True), ("1", False)]:
            ours, theirs = pty.openpty()
            self.start_program("check", "gone.yaml", stderr=theirs,
                               env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color}).wait()
            self.assertEqual(b"\033[" in os.read(ours, 1000), expected)
            os.close(ours)
            os.close(theirs)

    def test_a_preview_is_small(self):
        self.run_program("render", "yard.yaml", "--preview")
        self.assertEqual(self.read_image("yard.png", "R").shape, (20, 35, 1))

    def test_verify_sees_a_changed_picture(self):
        self.run_program("verify", "yard.yaml", "--update")
        self.run_program("verify", "yard.yaml", "-j", 1, "--simd", "scalar")
        files = self.run_json("verify", "yard.yaml", "-D", "seed=2", code=1)["files"]
        self.assertEqual([(file["path"], file["ok"]) for file in files],
                         [("yard/yard.exr", False), ("yard/yard.png", False)])
