"""Goldens across releases: `--noise`, the renderer's revision, and `--exact`."""

import shutil
import xml.etree.ElementTree as xml

import numpy as np

from support.examples import noise
from support.pictures import exr
from support.program import ProgramTest

ROOM = """
    vars: {seed: 1, sun: 2, x: 0, shadow: true}
    camera: {position: [0, 3, 5], look_at: [0, 0.5, 0]}
    render: {size: [96, 64], samples: 16, seed: $seed}
    environment: {color: 0.3}
    lights: {sun: {type: sun, direction: [-1, -2, -1], intensity: $sun}}
    objects:
      floor: {shape: plane}
      box: {shape: box, position: [$x, 0.5, 0], shadow: $shadow, material: {color: [0.7, 0.2, 0.1]}}
    outputs: [{path: p.exr, passes: [color, depth, normal]}, {path: p.png}]
"""
CHANGES = "sun=2.4", "x=0.25", "shadow=false"


def stamped(planes, revision):
    texts = {"fieldbake:revision": str(revision), "fieldbake:tolerance": "1e-5"} if revision else {}
    return exr({name: np.float32(plane) for name, plane in planes.items()},
               attributes=[(name, "string", text.encode()) for name, text in texts.items()])


def grain(seed, level=0.5):
    return dict(zip("RGB", level + np.random.default_rng(seed).normal(0, 0.05, (3, 48, 48))))


class NoiseTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("room.yaml", ROOM)
        self.run_program("verify", "room.yaml", "--update")

    def verify(self, *options, code):
        return self.run_json("verify", "room.yaml", *options, code=code)["files"]

    def test_another_seed_matches_only_when_noise_is_allowed_for(self):
        self.verify("-D", "seed=2", code=1)
        for seed in range(2, 6):
            files = self.verify("-D", f"seed={seed}", "--noise", code=0)
            self.assertEqual([file["warnings"] for file in files], [[], []])
        files = self.verify("-D", "seed=2", "--set", "outputs.1.compare={noise: true}", code=1)
        self.assertEqual([file["ok"] for file in files], [False, True])

    def test_real_changes_do_not_hide_in_the_noise(self):
        for change in CHANGES:
            with self.subTest(change):
                files = self.verify("-D", "seed=2", "-D", change, "--noise", code=1)
                self.assertEqual([file["ok"] for file in files], [False, False])

    def test_a_golden_of_no_revision_matches_with_a_warning_until_it_is_renewed(self):
        for name in "p.exr", "p.png":
            self.oiiotool(f"golden/room/{name}", "--eraseattrib", "fieldbake:.*", "-o", name)
            shutil.move(self.folder / name, self.folder / "golden/room" / name)
        for file in self.verify("-D", "seed=2", "--junit", "j.xml", "--html", "r.html", code=0):
            self.assertIn("--update", *file["warnings"])
        self.assertIn("--update", xml.parse(self.folder / "j.xml").findtext("*/testcase/*"))
        self.assertIn("--update", self.read("r.html").decode())
        self.verify("-D", "seed=2", "--exact", code=1)
        self.verify("-D", "seed=2", "-D", CHANGES[0], code=1)

        renewed = self.verify("-D", "seed=2", "--update", code=0)
        self.assertEqual([file["update"] for file in renewed], ["written"] * 2)
        self.assertEqual([file["warnings"] for file in self.verify("-D", "seed=2", code=0)], [[], []])
        self.verify(code=1)


class RevisionsTest(ProgramTest):
    def diff(self, golden, actual, *options, code):
        files = self.write("g.exr", golden), self.write("a.exr", actual)
        return self.run_json("diff", *files, *options, code=code)["files"][0]

    def test_only_different_revisions_allow_for_noise(self):
        for golden, actual, code in (0, 0, 1), (3, 3, 1), (0, 3, 0), (3, 0, 0), (2, 3, 0):
            with self.subTest(golden=golden, actual=actual):
                files = stamped(grain(1), golden), stamped(grain(2), actual)
                self.assertEqual(len(self.diff(*files, code=code)["warnings"]), 1 - code)
                self.diff(*files, "--exact", code=1)

    def test_a_patch_or_a_level_that_changed_is_named(self):
        patched = grain(2)
        patched["G"][16:24, 32:40] += 0.2
        self.assertRegex(self.diff(stamped(grain(1), 1), stamped(patched, 2), code=1)["reason"],
                         r"more than noise differs in G: the 8 x 8 pixels at \(32, 16\)")
        self.diff(stamped(grain(1), 1), stamped(grain(2, 0.55), 2), code=1)

    def test_data_may_be_rounded_and_may_differ_on_a_few_edge_pixels(self):
        def compare(depth, code):
            self.diff(stamped({"Z": step}, 1), stamped({"Z": depth}, 2), code=code)

        step = np.where(np.arange(48) < 20, 3.0, 8.0) * np.ones((48, 1))
        compare(step * (1 + 1e-5), 0)
        compare(step * (1 + 1e-2), 1)
        for rows, code in (3, 0), (48, 1):
            moved = step.copy()
            moved[:rows, 20] = 3
            compare(moved, code)

    def test_bakes_get_no_allowance_for_noise(self):
        self.write("s.yaml", """
            vars: {seed: 1, gain: 1}
            bakes:
              grain: {type: noise, size: [64, 64], frequency: 3, seed: $seed}
              ramp: {type: math, size: [64, 64], expr: "p.x * $gain"}
            outputs: [{path: a.exr, bake: grain}, {path: b.exr, bake: ramp}, {path: b.png, bake: ramp}]""")
        self.run_program("verify", "s.yaml", "--update")
        report = self.run_json("verify", "s.yaml", "--noise", "-D", "seed=2", "-D", "gain=1.004", code=1)
        self.assertEqual([file["ok"] for file in report["files"]], [False] * 3)

    def test_bakes_record_no_revision(self):
        self.write("s.yaml", noise("[{path: n.exr, bake: n}, {path: n.png, bake: n}]"))
        self.run_program("bake", "s.yaml")
        self.assertNotIn(b"revision", self.read("n.exr") + self.read("n.png"))
