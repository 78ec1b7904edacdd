"""Depfiles as Make and Ninja read them, and the recipes of docs/ci-and-farms.md as they stand there."""

import json
import os
import re
import subprocess

import numpy as np

from support.pictures import png
from support.program import PROGRAM, ROOT, ProgramTest

BLOCKS = re.findall(r"^```\w+\n(.*?)^```", (ROOT / "docs" / "ci-and-farms.md").read_text(), re.M | re.S)
ODD = "a b#c$dé"
OUTPUTS = ["out/shot-0.6.0001.png", "out/shot-0.6.0002.png"]


def block(start):
    (found,) = (text for text in BLOCKS if text.startswith(start))
    return found


class RecipesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("shot.yaml", block("# shot.yaml"))

    def shell(self, script):
        environment = {"PATH": os.path.dirname(PROGRAM) + os.pathsep + os.environ["PATH"],
                       "HOME": self.folder}
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=self.folder, env=environment,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def write_inputs(self):
        """An include that names two models, and all that those pull in."""
        pixel = png(np.full((1, 1, 3), 128, "u1"))
        gltf = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                "bufferViews": [{"buffer": 0, "byteLength": 36}],
                "buffers": [{"uri": "m.bin", "byteLength": 36}]}
        return [self.write(f"{ODD}/{name}", content) for name, content in {
            "set.yaml": "objects: {a: {shape: mesh, path: m.obj}, b: {shape: mesh, path: m.gltf}}",
            "m.obj": "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
            "m.mtl": "newmtl m\nmap_Kd m.png\n", "m.png": pixel,
            "m.gltf": json.dumps(gltf), "m.bin": np.eye(3, dtype="f4").tobytes()}.items()]

    def check_rebuilds(self, tool):
        def runs():
            return "1 scene ok" in self.shell(tool)

        inputs = self.write_inputs()
        self.write("shot.yaml", block("# shot.yaml") + "  - {path: 'é $$.#.exr'}\n"
                   f"include: ['{inputs[0].replace('$', '$$')}']\n")
        self.assertTrue(runs())
        for name in [*inputs, "shot.yaml"]:
            with self.subTest(name):
                self.assertFalse(runs())
                built = max((self.folder / output).stat().st_mtime_ns for output in OUTPUTS)
                os.utime(self.folder / name, ns=(built + 1, built + 1))
                self.assertTrue(runs())

        self.write("shot.yaml", block("# shot.yaml"))
        for name in [inputs[0], *OUTPUTS]:
            with self.subTest(deleted=name):
                (self.folder / name).unlink()
                self.assertTrue(runs())
                self.assertFalse(runs())

    def test_make(self):
        (self.folder / "Makefile").write_text(block("# Makefile"))
        self.check_rebuilds("make")

    def test_ninja(self):
        self.write("build.ninja", block("# build.ninja"))
        self.check_rebuilds("ninja")

    def test_gnu_parallel(self):
        self.assertIn(" 0 computed", self.shell(block("parallel")))
        self.run_program("render", "shot.yaml", "-o", "plain")
        self.assertEqual(self.files_in("out"), self.files_in("plain"))

    def test_a_loop_with_jq(self):
        lines = self.shell(block("fieldbake render shot.yaml --each")).splitlines()
        self.assertEqual([json.loads(line) for line in lines],
                         [{"path": f"out/shot-{pull}.000{frame}.png", "non_finite": 0}
                          for pull in [0.3, 0.6] for frame in [1, 2]])
