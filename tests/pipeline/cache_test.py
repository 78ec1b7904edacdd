"""The cache, and the shards that fill it."""

import itertools
import os

import numpy as np

from support.examples import write_examples
from support.pictures import png
from support.program import ProgramTest

TILES = 6


class CacheTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_examples(self)

    def counts(self, *options, scene="yard.yaml"):
        """(computed, cached), having checked the outputs against those of a run with no cache."""
        (report,) = self.run_json("render", scene, "--cache", "cache", "-o", "out", *options)["scenes"]
        self.run_program("render", scene, "-o", "plain", *options)
        self.assertTrue(self.files_in("out") == self.files_in("plain"))
        return report["computed"], report["cached"]

    def entries(self):
        return sorted((self.folder / "cache").rglob("*.fbc"))

    def test_only_what_a_change_reaches_is_computed(self):
        self.assertEqual(self.counts(), (2 + TILES, 0))
        self.assertEqual(self.counts("-j", 1, "--simd", "scalar"), (0, 2 + TILES))
        self.assertEqual(self.counts("--set", "outputs=[{path: other.png, exposure: 1}]"), (0, 2 + TILES))
        self.assertEqual(self.counts("--crop", "30,0,4,4"), (0, 2 + 2))
        self.assertEqual(self.counts("-D", "eye=2"), (TILES, 2))
        self.assertEqual(self.counts("-D", "seed=2"), (1 + TILES, 1))
        self.write("mask.png", png(np.array([101, *range(108, 228, 8)], "u1").reshape(4, 4, 1)))
        self.assertEqual(self.counts(), (2 + TILES, 0))

    def test_every_part_of_a_picture_is_in_its_key(self):
        self.counts()
        for setting in ["render.seed=1", "environment.intensity=2", "lights.sun.angle=9", "fog.ambient=1",
                        "objects.ball.shadow=no", "objects.ball.material.color=0", "fields.well.scale=2"]:
            self.assertEqual(self.counts("--set", setting), (TILES, 2), setting)

    def test_keys_follow_contents_and_not_places(self):
        self.counts()
        write_examples(self, "moved")
        environment = {**os.environ, "FIELDBAKE_CACHE": "cache"}
        (scene,) = self.run_json("render", "moved/yard.yaml", env=environment)["scenes"]
        self.assertEqual(scene["computed"], 0)

    def test_damaged_entries_are_computed_again(self):
        self.counts()
        contents = [entry.read_bytes() for entry in self.entries()]
        damages = itertools.cycle([lambda data: b"", lambda data: data[:-1], lambda data: data + b"\0",
                                   lambda data: bytes([data[0] ^ 1]) + data[1:], lambda data: contents[0]])
        for entry, data, damage in zip(self.entries(), contents, damages):
            entry.write_bytes(damage(data))
        self.assertEqual(self.counts(), (2 + TILES, 0))
        self.assertEqual(self.counts(), (0, 2 + TILES))

    def test_many_processes_share_it_even_while_they_trim_it(self):
        self.run_program("render", "film.yaml", "-o", "plain")
        processes = [self.start_program("render", "film.yaml", "-q", "-o", f"out{i}", "--cache", "cache",
                                        "--cache-size", f"{100 * i}K") for i in range(6)]
        for i, process in enumerate(processes):
            self.assertEqual(process.wait(), 0)
            self.assertTrue(self.files_in(f"out{i}") == self.files_in("plain"))

    def test_a_killed_render_resumes(self):
        options = ["--set", "render.samples=64"]
        process = self.start_program("render", "yard.yaml", "-q", "-j", 1, "--cache", "cache", *options)
        self.wait_until(lambda: len(self.entries()) > 2)
        process.kill()
        process.wait()
        kept = len(self.entries())
        self.assertEqual(self.counts(*options), (2 + TILES - kept, kept))

    def test_trimming_keeps_what_was_used_last_and_what_is_not_ours(self):
        self.write("cache/notes.txt", "mine")
        self.counts()
        size = sum(entry.stat().st_size for entry in self.entries())
        self.counts("-D", "eye=2")
        for entry in self.entries():
            os.utime(entry, (1, 1))
        self.run_program("render", "yard.yaml", "--cache", "cache", "--cache-size", size)
        self.assertEqual(len(self.entries()), 2 + TILES)
        self.assertEqual(self.counts(), (0, 2 + TILES))
        self.assertEqual(self.read("cache/notes.txt"), b"mine")

    def test_a_cache_that_cannot_be_written_stops_only_a_shard(self):
        self.assertIn("warning", self.run_program("render", "yard.yaml", "--cache", "mask.png").stderr)
        self.run_program("render", "yard.yaml", "--cache", "mask.png", "--shard", "1/2", code=3)

    def test_shards_assemble_into_one_run(self):
        for process in [self.start_program("render", "film.yaml", "-q", "-o", "out", "--cache", "cache",
                                           "--shard", f"{k}/4") for k in range(1, 5)]:
            self.assertEqual(process.wait(), 0)
        self.assertFalse((self.folder / "out").exists())
        self.assertEqual(self.counts(scene="film.yaml")[0], 0)

    def test_shards_may_take_a_flipbook_frame_by_frame(self):
        for frames in ["1", "2-3"]:
            self.run_program("render", "film.yaml", "--cache", "cache", "--shard", "1/1", "--frames", frames)
        self.assertEqual(self.counts(scene="film.yaml")[0], 0)

    def test_a_missing_shard_is_made_up_for_aloud(self):
        self.run_program("render", "yard.yaml", "--cache", "cache", "--shard", "2/3")
        done = self.run_program("render", "yard.yaml", "--cache", "cache")
        self.assertIn("computing 4 of 6 tiles", done.stderr)
