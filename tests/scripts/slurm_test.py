"""scripts/slurm-render, on a real controller and two nodes.

These run only under `sudo scripts/slurm-local scripts/test -R slurm`, and never on another cluster.
"""

import os
import re
import signal
import subprocess
import unittest

from support.examples import write_examples
from support.program import PROGRAM, ROOT, ProgramTest

ODD = "a b #$é%j'\"*"


@unittest.skipUnless("FIELDBAKE_LOCAL_SLURM" in os.environ, "needs scripts/slurm-local")
class SlurmTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.folder /= ODD
        write_examples(self, ODD)

    def start(self, *arguments):
        return subprocess.Popen([ROOT / "scripts" / "slurm-render", f"{ODD}/film.yaml", "-o", f"{ODD}/out",
                                 *arguments], cwd=self.folder, env={**os.environ, "FIELDBAKE": PROGRAM},
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def start_held(self):
        process = self.start("--shards", "2", "--sbatch", "--hold")
        next(line for line in process.stdout if "array" in line)
        return process

    def finish(self, process, code):
        output = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, code, output)
        return output

    def slurm(self, *command):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def check_equal_to_one_run(self, *arguments):
        output = self.finish(self.start(*arguments), 0)
        self.assertIn(" 0 computed", output)
        self.run_program("render", f"{ODD}/film.yaml", "-o", "plain")
        self.assertTrue(self.files_in(f"{ODD}/out") == self.files_in("plain"))
        self.assertEqual(list(self.folder.glob("slurm-render.*")), [])
        jobs = self.slurm("scontrol", "show", "job", re.search(r"array (\d+)", output)[1])
        self.assertEqual(set(re.findall(r"BatchHost=(\w+)", jobs)), {"node1", "node2"})

    def test_frames_end_with_whole_flipbooks(self):
        self.check_equal_to_one_run("--frames", "1-3x2,2", "--jobs=2")

    def test_shards(self):
        self.check_equal_to_one_run("--shards", "3", "--cache", f"{ODD}/cache", "--sbatch", "--time=5")

    def test_a_bad_scene_is_never_queued(self):
        self.assertNotIn("array", self.finish(self.start("--shards", "2", "-D", "sede=1"), 2))

    def test_a_failed_job_fails_the_run(self):
        self.assertIn("cannot make",
                      self.finish(self.start("--shards", "2", "--cache", f"{ODD}/mask.png"), 3))
        self.assertEqual(self.files_in(f"{ODD}/out"), {})

    def test_a_failed_assembly_fails_the_run(self):
        self.write(f"{ODD}/out", "a file")
        self.assertIn("not a folder", self.finish(self.start("--shards", "1"), 3))

    def test_cancelled_jobs_fail_the_run(self):
        process = self.start_held()
        self.slurm("scancel", *self.slurm("squeue", "--noheader", "--format=%F").split())
        self.finish(process, 3)

    def test_a_signal_cancels_the_jobs(self):
        process = self.start_held()
        process.send_signal(signal.SIGTERM)
        self.finish(process, 143)
        self.assertEqual(self.slurm("squeue", "--noheader"), "")
