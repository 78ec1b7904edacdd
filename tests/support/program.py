"""Runs the fieldbake program as a user would, in a folder of its own."""

import json
import os
import pathlib
import subprocess
import tempfile
import textwrap
import unittest

import numpy as np

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FIELDBAKE", str(ROOT / "build" / "fieldbake"))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, content):
        """Writes bytes, or text less its common indentation, and returns the name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def run_program(self, *arguments, code=0, **options):
        """Runs fieldbake, and fails the test unless it exits with `code`."""
        done = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True,
                              text=True, timeout=300, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def run_json(self, *arguments, **options):
        return json.loads(self.run_program(*arguments, "--json", **options).stdout)

    def read_image(self, name, channels):
        """The named channels, such as "R,G,B", as OpenImageIO reads them: an array of (y, x, channel)."""
        planes = []
        for channel in channels.split(","):
            subprocess.run(["oiiotool", "--iconfig", "oiio:UnassociatedAlpha", "1", name, "--ch",
                            f"Y={channel}", "-d", "float", "-o", "plane.pfm"], cwd=self.folder, check=True)
            _, size, scale, data = self.read("plane.pfm").split(b"\n", 3)
            width, height = map(int, size.split())
            planes.append(np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(height, width))
        return np.stack(planes, axis=-1)[::-1]

    def instruction_sets(self):
        """The values of --simd that this CPU can run."""
        return self.run_program("--version").stdout.split("instruction sets:")[1].split()
