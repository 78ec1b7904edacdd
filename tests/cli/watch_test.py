"""`--watch`."""

import itertools
import signal
import subprocess

import numpy as np

from support.examples import noise
from support.program import ProgramTest

NAMED = noise("[{path: $scene.npy, bake: n}]")


class WatchTest(ProgramTest):
    def start(self, *arguments):
        self.process = self.start_program("render", *arguments, "--watch", stdout=subprocess.DEVNULL,
                                          stderr=subprocess.PIPE, text=True)

    def read_until(self, word):
        return "".join(itertools.takewhile(lambda line: word not in line, self.process.stderr))

    def save(self, name, text):
        (self.folder / self.write("saving", text)).rename(self.folder / name)

    def test_follows_saves_and_survives_a_broken_one(self):
        def save(text):
            self.save("part.yaml", text)
            return self.read_until("watching")

        self.write("top.yaml", "include: [part.yaml]\n")
        self.start("top.yaml")
        self.assertIn("cannot include", self.read_until("watching"))
        save(noise("[{path: n.npy, bake: n}]"))
        first = self.read("n.npy")
        self.assertIn("part.yaml:1", save("bakes: {n: [\n"))
        self.assertEqual(self.read("n.npy"), first)
        save(noise("[{path: n.npy, bake: n}]", size="[5, 5]"))
        self.assertEqual(np.load(self.folder / "n.npy").size, 25)
        self.process.send_signal(signal.SIGINT)
        self.assertEqual(self.process.wait(), 130)

    def test_sees_new_scenes_in_a_folder_and_in_a_list(self):
        (self.folder / "shots").mkdir()
        self.write("list.txt", self.write("old.yaml", NAMED))
        self.write("listed.yaml", NAMED)
        self.start("shots", "@list.txt")
        self.assertIn("holds no", self.read_until("watching"))
        self.save("shots/fresh.yaml", NAMED)
        self.wait_until((self.folder / "fresh.npy").exists)
        self.save("list.txt", "old.yaml\nlisted.yaml\n")
        self.wait_until((self.folder / "listed.npy").exists)

    def test_a_save_stops_slow_work(self):
        for name, slow in {
                "picture": "render: {size: [4000, 4000], samples: 512}\nobjects: {o: {shape: plane}}",
                "bake": "bakes: {b: {type: scalar, size: [900, 900], mode: ticks, ticks: 1e9, epsilon: 0,"
                        "emitters: {e: {position: [1, 1], value: 1}}}}"}.items():
            with self.subTest(name):
                self.start(self.write(f"{name}.yaml", slow), "-v", "-j", "1")
                self.read_until("load and check")
                self.save(f"{name}.yaml", NAMED)
                self.assertNotIn("error", self.read_until("watching"))
                self.assertEqual([path.name for path in self.folder.glob(f"{name}.[!y]*")], [f"{name}.npy"])
