"""`fieldbake verify`."""

import os
import signal
import subprocess

from support.program import ProgramTest

SCENE = """
    vars: {gain: 1, seed: 0}
    bakes:
      n: {type: noise, size: [8, 8], amplitude: $gain, seed: $seed}
      fixed: {type: noise, size: [4, 4, 4]}
    outputs:
      - {path: exact.npy, bake: n}
      - {path: maps/loose.exr, bake: n, compare: {rel: 0.02, allow: 1%}}
      - {path: fixed.vf, bake: fixed, compare: {allow: 3}}
"""


class VerifyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", SCENE)
        (self.folder / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.folder / "tmp")}

    def verify(self, *arguments, code=0):
        """The files that failed or were updated."""
        report = self.run_json("verify", *arguments, code=code, env=self.environment)
        self.assertEqual(report["ok"], code == 0)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        return [file["path"] for file in report.get("files", []) if not file["ok"] or "update" in file]

    def inodes(self):
        """By path. A file that is written again gets a new one."""
        return {str(path.relative_to(self.folder)): path.stat().st_ino
                for path in self.folder.rglob("*") if path.is_file()}

    def test_goldens_are_written_only_on_request_and_equal_a_render(self):
        names = ["s/exact.npy", "s/maps/loose.exr", "s/fixed.vf"]
        self.assertEqual(self.verify("s.yaml", code=1), names)
        self.assertEqual(list(self.inodes()), ["s.yaml"])
        self.assertEqual(self.verify("s.yaml", "--update"), names)
        self.assertEqual(self.verify("s.yaml"), [])
        self.run_program("render", "s.yaml", "-o", "out")
        self.run_program("diff", "golden/s", "out")
        self.verify("s.yaml", "--golden", "other", code=1)

    def test_a_png_with_another_range_differs(self):
        self.write("flow.yaml", """
            bakes: {wind: {type: curl, size: [4, 4], amplitude: 0, flow: [1, 0]}}
            outputs: [{path: flow.png, bake: wind}]""")
        self.verify("flow.yaml", "--update")
        self.assertEqual(self.run_program("verify", "flow.yaml").stderr, "")
        done = self.run_program("verify", "flow.yaml", "--set", "bakes.wind.flow=[10, 0]", code=1)
        self.assertIn("its range is [-10, 10], but the golden's is [-1, 1]", done.stdout)

    def test_each_output_has_its_own_limits_under_those_of_the_command_line(self):
        self.verify("s.yaml", "--update")
        self.assertEqual(self.verify("s.yaml", "-D", "gain=1.01", code=1), ["s/exact.npy"])
        self.assertEqual(self.verify("s.yaml", "-Dgain=1.03", code=1), ["s/exact.npy", "s/maps/loose.exr"])
        self.verify("s.yaml", "-D", "gain=1.03", "--rel", 0.04)
        self.write("s.yaml", SCENE.replace("1%", "lots"))
        self.assertIn("s.yaml:8:", self.run_program("verify", "s.yaml", code=2).stderr)

    def test_update_touches_only_what_fails(self):
        self.verify("s.yaml", "--update")
        before = self.inodes()
        listed = self.run_program("verify", "s.yaml", "--update", "-D", "gain=1.01").stdout
        self.assertEqual([name for name, inode in self.inodes().items() if inode != before[name]],
                         ["golden/s/exact.npy"])
        self.assertIn("exact.npy", listed)
        self.assertNotIn("loose", listed)
        self.write("golden/s/exact.npy", "damaged")
        self.assertEqual(self.verify("s.yaml", code=2), ["s/exact.npy"])
        self.assertEqual(self.verify("s.yaml", "--update"), ["s/exact.npy"])

    def test_leftover_goldens_matter_only_to_prune(self):
        self.verify("s.yaml", "--update")
        self.write("golden/README.md", "Notes.")
        wanted = set(self.inodes())
        for name in "golden/gone/deep/a.exr", "golden/s/old.png":
            self.write(name, "")
        self.verify("s.yaml", "--update")
        self.assertEqual(self.verify("s.yaml", "--prune", code=1), ["gone/deep/a.exr", "s/old.png"])
        self.verify("s.yaml", "absent.yaml", "--keep-going", "--prune", "--update", code=2)
        self.verify("s.yaml", "--golden", ".", "--prune", "--update", code=2)
        self.assertEqual(len(self.inodes()), len(wanted) + 2)
        self.verify("s.yaml", "--prune", "--update")
        self.assertEqual(set(self.inodes()), wanted)
        self.assertFalse((self.folder / "golden/gone").exists())

    def test_frames_and_variants_have_a_golden_each(self):
        self.write("f.yaml", """
            vars: {seed: 0}
            frames: {range: 1-2}
            bakes: {n: {type: noise, size: [4, 4], seed: $seed}}
            outputs: [{path: "n$seed.#.npy", bake: n}]""")
        self.assertEqual(self.verify("f.yaml", "--each", "seed=1-2", "--update"),
                         ["f/n1.1.npy", "f/n1.2.npy", "f/n2.1.npy", "f/n2.2.npy"])
        self.verify("f.yaml", "-D", "seed=2", "--frames", 2, "-o", "kept")
        self.assertEqual(self.read("kept/f/n2.2.npy"), self.read("golden/f/n2.2.npy"))

    def test_what_cannot_be_verified_is_refused(self):
        self.write("other/s.yml", SCENE)
        self.write("out.yaml", SCENE.replace("exact.npy", "../exact.npy"))
        before = self.inodes()
        for arguments, cause in [("s.yaml other", "same stem"), ("out.yaml", "leads out"),
                                 ("s.yaml -o golden", "overwrite"), ("s.yaml --html s.yaml", "overwrite"),
                                 ("s.yaml --golden s.yaml", "folder"), ("s.yaml --only x", "no output")]:
            with self.subTest(arguments):
                done = self.run_program("verify", *arguments.split(), "--update", code=2)
                self.assertIn(cause, done.stderr)
        self.assertEqual(self.inodes(), before)

    def test_a_signal_leaves_nothing_behind(self):
        self.write("long.yaml", """
            frames: {range: 1-2000}
            bakes: {n: {type: noise, size: [256, 256], evolve: 1, octaves: 12}}
            outputs: [{path: "n.####.png", bake: n, range: [-1, 1]}]""")
        process = self.start_program("verify", "long.yaml", "--update", "-q", env=self.environment,
                                     stderr=subprocess.DEVNULL)
        self.wait_until(lambda: any(self.folder.glob("tmp/*/long/*.png")))
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 143)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        self.assertFalse((self.folder / "golden").exists())
