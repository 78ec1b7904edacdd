"""Many scenes in one run, collisions, limits, and runs that are cut short."""

import os
import random
import resource
import signal
import subprocess
import time

from support.examples import noise, write_examples
from support.program import ProgramTest, measures_memory

NAMED = noise("[{path: $scene.npy, bake: n}]")


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


class BatchTest(ProgramTest):
    def test_folders_lists_and_standard_input(self):
        for name in ["dir/b.yml", "dir/a #1 $é.YAML", "dir/deeper/c.yaml", "lists/d d.yaml"]:
            self.write(name, NAMED)
        self.write("dir/notes.txt", "not a scene")
        self.write("lists/l.txt", "\ufeff# shots\r\nd d.yaml\r\n\r\n..\\dir\\deeper\r\n")
        scenes = self.run_json("bake", "dir", "@lists/l.txt", "-", input=NAMED)["scenes"]
        self.assertEqual([scene["outputs"][0]["path"] for scene in scenes],
                         ["a #1 $é.npy", "b.npy", "d d.npy", "c.npy", "stdin.npy"])

    def test_each_equals_a_run_for_each_value(self):
        text = noise('[{path: "${seed:02}.npy", bake: n}]')
        self.run_program("bake", "-", "--each", "seed=1-3,10", "-o", "each", input=text)
        for seed in [1, 2, 3, 10]:
            self.run_program("bake", "-", "-D", f"seed={seed}", "-o", "one", input=text)
        self.assertEqual(self.files_in("each"), self.files_in("one"))
        self.assertEqual(len(set(self.files_in("each").values())), 4)

    def test_a_bad_scene_stops_the_batch_unless_it_is_to_keep_going(self):
        for name, text in [("a", NAMED), ("b", "fog: 3"), ("c", NAMED)]:
            self.write(f"in/{name}.yaml", text)
        self.run_program("bake", "in", "-o", "out", code=2)
        self.assertEqual(self.files_in("out"), {})
        scenes = self.run_json("bake", "in", "-o", "out", "--keep-going", code=2)["scenes"]
        self.assertEqual([scene["ok"] for scene in scenes], [True, False, True])
        self.assertEqual(sorted(self.files_in("out")), ["a.npy", "c.npy"])

    def test_collisions_are_refused_before_any_work(self):
        write_examples(self)
        (self.folder / "here").symlink_to(".")
        self.write("n.yaml", noise("[{path: n.npy, bake: n}]"))
        self.write("twice.yaml", noise("[{path: n.npy, bake: n}, {path: here/x/../n.npy, bake: n}]"))
        self.write("sky.yaml", noise("[{path: mask.png, bake: n}]")
                   + "environment: {type: image, path: mask.png}")
        before = self.files_in(".")
        for arguments in ["render twice.yaml", "check twice.yaml", "render n.yaml ./n.yaml", "bake sky.yaml",
                          "bake n.yaml --each seed=1-2",
                          "render film.yaml --set outputs.2.path=here/mask.png",
                          "bake n.yaml yard.yaml --set outputs=[] --depfile mask.png",
                          "bake n.yaml --depfile n.npy"]:
            with self.subTest(arguments):
                self.assertIn("overwrite", self.run_program(*arguments.split(), code=2).stderr)
                self.assertEqual(self.files_in("."), before)

    @measures_memory
    def test_memory_does_not_grow_with_scenes_frames_or_bakes(self):
        bake = "type: noise, size: [64, 64, 64], evolve: 1"  # 1 MB
        self.write("one.yaml", f"vars: {{n: 1}}\nbakes: {{b: {{{bake}, seed: $n}}}}\n"
                   "outputs: [{path: $n-#.npy, bake: b}]")
        self.write("many.yaml", "bakes:\n" + "".join(f"  b{i}: {{{bake}, seed: {i}}}\n" for i in range(60))
                   + "outputs:\n" + "".join(f"  - {{path: {i}-1.npy, bake: b{i}}}\n" for i in range(60)))
        least = self.peak_memory("bake", "one.yaml")
        for arguments in ["one.yaml --each n=1-60", "one.yaml --frames 1-60", "many.yaml"]:
            self.assertLess(self.peak_memory("bake", *arguments.split()), least + 30_000, arguments)


class LimitsTest(ProgramTest):
    @measures_memory
    def test_each_limit_is_named_before_memory_is_taken(self):
        aliases = "vars:\n  a0: &a0 [1, 1]\n" + "".join(f"  a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n"
                                                        for i in range(40))
        for i in range(30):
            self.write(f"i{i}.yaml", f"include: [i{i + 1}.yaml, i{i + 1}.yaml]")
        self.write("i30.yaml", "{}")
        for text, cause in [
                ("#" * (64 * 2**20 + 1), "64 MB"), ("include: /dev/zero", "64 MB"),
                ("fog: " + "[" * 100000, "nesting"), ("- " * 100000, "nesting"),
                ("".join(" " * i + "a:\n" for i in range(70)), "nesting"),
                ("vars: {a: [" + "1," * 5_000_001 + "]}", "5 million"),
                ("vars: {a: [" + "[1]," * 2_600_000 + "]}", "5 million"), (aliases, "5 million"),
                ("include: i0.yaml", "10000"), ("include: s.yaml", "cycle"),
                ("vars: {a: $b, b: $a}", "cycle"),
                ("bakes: {a: {type: noise, size: [2, 2], modulate: a}}", "cycle"),
                ("render: {size: [32769, 1]}", "32768"), ("render: {size: [32768, 32768]}", "--max-memory"),
                ("bakes: {a: {type: noise, size: [2048, 2048, 513]}}", "2^31"),
                ("bakes: {a: {type: curl, size: [1024, 1024, 1024]}}", "--max-memory"),
                ("fog: {density: 1, froxels: [1024, 1024, 1024]}", "--max-memory"),
                ("frames: {range: 1-1000000000}", "million"),
                ("frames: {range: 1-9999}\noutputs: [{path: a.png, flipbook: true}]", "32768")]:
            with self.subTest(text[:60]):
                done = self.run_program("render", self.write("s.yaml", text.encode()), code=2,
                                        preexec_fn=limited(resource.RLIMIT_AS, 4 << 30))
                self.assertIn(cause, done.stderr)

    def test_max_memory(self):
        self.write("s.yaml", noise("[{path: n.npy, bake: n}]", size="[1024, 1024]"))
        self.run_program("bake", "s.yaml", "--max-memory", "3M", code=2)
        self.run_program("probe", "s.yaml", "--bake", "n", "--at", "1,1", "--max-memory", "3M", code=2)
        self.run_program("bake", "s.yaml", "--max-memory", "0.1G")


class InterruptionTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_examples(self)

    def test_a_full_disk_leaves_earlier_outputs(self):
        self.run_program("render", "film.yaml", "-o", "out")
        before = self.files_in("out")
        (scene,) = self.run_json("render", "film.yaml", "-o", "out", "-D", "seed=2", "--cache", "c", code=3,
                                 preexec_fn=limited(resource.RLIMIT_FSIZE, 100))["scenes"]
        self.assertIn("cannot write", scene["errors"][0]["message"])
        self.assertEqual(self.files_in("out"), before)

    def test_a_place_that_cannot_be_written_is_found_before_the_work(self):
        (self.folder / "yard.png").mkdir()
        for options in [[], ["-o", "mask.png/below"]]:
            (scene,) = self.run_json("render", "yard.yaml", *options, code=3)["scenes"]
            self.assertEqual(scene["computed"], 0)

    def test_signals_stop_it_and_leave_earlier_outputs(self):
        self.write("out/yard.exr", "earlier")
        for number in [signal.SIGINT, signal.SIGTERM]:
            process = self.start_program("render", "yard.yaml", "-o", "out", "--set", "render.samples=1e6",
                                         "-v", stderr=subprocess.PIPE)
            while b"prepare the world" not in process.stderr.readline():
                self.assertIsNone(process.poll())
            process.send_signal(number)
            self.assertEqual(process.wait(timeout=10), 128 + number)
            self.assertEqual(self.files_in("out"), {"yard.exr": b"earlier"})

    def test_after_a_kill_at_any_moment_no_output_is_partial(self):
        started = time.monotonic()
        self.run_program("render", "film.yaml", "-o", "whole", "--cache", "first")
        seconds, whole, chance = time.monotonic() - started, self.files_in("whole"), random.Random(1)
        for i in range(12):
            command = ["render", "film.yaml", "-q", "-o", f"out{i}", "--cache", f"cache{i}"]
            process = self.start_program(*command)
            time.sleep(chance.uniform(0, seconds))
            process.kill()
            process.wait()
            for name, data in self.files_in(f"out{i}").items():
                self.assertTrue(os.path.basename(name).startswith(".fieldbake-") or data == whole[name], name)
            self.run_program(*command)
            self.assertLessEqual(whole.items(), self.files_in(f"out{i}").items())
