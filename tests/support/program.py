"""Runs the fieldbake program as a user would, in a folder of its own."""

import json
import os
import pathlib
import subprocess
import tempfile
import textwrap
import time
import unittest

import numpy as np

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FIELDBAKE", str(ROOT / "build" / "fieldbake"))

for variable in ["FIELDBAKE_CACHE", "FIELDBAKE_CACHE_SIZE"]:
    os.environ.pop(variable, None)

IS_SANITIZED = "FIELDBAKE_SANITIZED" in os.environ
# Seconds after which a run counts as hung.
PATIENCE = 3000 if IS_SANITIZED else 300
# A sanitizer's own memory would drown the program's.
measures_memory = unittest.skipIf(IS_SANITIZED, "built with sanitizers")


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
                              text=True, timeout=PATIENCE, **options)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def start_program(self, *arguments, **options):
        """Starts fieldbake, which does not outlive the test."""
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def peak_memory(self, *arguments, code=0):
        """In kB, on two threads."""
        done = subprocess.run(["/usr/bin/time", "-f", "%M", PROGRAM, *arguments, "-q", "-j", "2"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stderr)
        return int(done.stderr.split()[-1])

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, "what was waited for never happened")
            time.sleep(0.005)

    def files_in(self, folder):
        """The bytes of each file beneath the folder, by its path from there."""
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in top.rglob("*") if path.is_file()}

    def run_json(self, *arguments, **options):
        return json.loads(self.run_program(*arguments, "--json", **options).stdout)

    def oiiotool(self, *arguments):
        subprocess.run(["oiiotool", *map(str, arguments)], cwd=self.folder, check=True)

    def read_image(self, name, channels):
        """The named channels, such as "R,G,B", as OpenImageIO reads them: an array of (y, x, channel)."""
        planes = []
        for channel in channels.split(","):
            self.oiiotool("--iconfig", "oiio:UnassociatedAlpha", 1, name, "--ch", f"Y={channel}",
                          "-d", "float", "--scanline", "--compression", "none", "-o", "plane.exr")
            # A plain EXR ends with its rows, each after two words: its number and its size.
            data = self.read("plane.exr")
            window = np.frombuffer(data.split(b"dataWindow\0box2i\0")[1], "<i4", 4, offset=4)
            width, height = window[2:] - window[:2] + 1
            rows = np.frombuffer(data[-4 * (width + 2) * height:], "<f4").reshape(height, width + 2)
            planes.append(rows[:, 2:])
        return np.stack(planes, axis=-1)

    def instruction_sets(self):
        """The values of --simd that this CPU can run."""
        return self.run_program("--version").stdout.split("instruction sets:")[1].split()
