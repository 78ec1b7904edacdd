"""Runs on machines that are short of something: threads, a reader for the output, or a CPU feature."""

import contextlib
import os
import platform
import resource
import shutil
import signal
import subprocess
import unittest

from support.program import IS_SANITIZED, PROGRAM, ProgramTest

BUSY = "bakes: {n: {type: curl, size: [256, 256, 32]}}\noutputs: [{path: n.npy, bake: n}]"


class MachineTest(ProgramTest):
    def test_signals_stop_it_while_nobody_reads_its_output(self):
        self.write("s.yaml", "frames: {range: 1-3}\nbakes: {n: {type: noise, size: [2, 2]}}")
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
            with self.subTest(number), open((pipe := os.pipe())[0]), open(pipe[1]):
                os.set_blocking(pipe[1], False)
                with contextlib.suppress(BlockingIOError):
                    while os.write(pipe[1], b"full"):
                        pass
                os.set_blocking(pipe[1], True)
                process = self.start_program("bake", "s.yaml", "-o", number.name, stdout=pipe[1],
                                             stderr=pipe[1],
                                             preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                self.wait_until(lambda: self.files_in(number.name))
                process.send_signal(number)
                self.assertEqual(process.wait(timeout=30), 128 + number)

    @unittest.skipIf(IS_SANITIZED, "sanitizers reserve terabytes")
    def test_more_threads_than_there_is_room_for(self):
        self.write("s.yaml", BUSY)
        self.run_program("bake", "s.yaml", "-o", "plain")
        for kind in [resource.RLIMIT_AS, resource.RLIMIT_DATA]:
            done = self.run_program("bake", "s.yaml", "-j", "1000", "-o", kind,
                                    preexec_fn=lambda: resource.setrlimit(kind, (1 << 30, 1 << 30)))
            self.assertIn("ulimit", done.stderr)
            self.assertTrue(self.files_in(str(kind)) == self.files_in("plain"))

    @unittest.skipUnless(shutil.which("qemu-x86_64") and platform.machine() == "x86_64" and not IS_SANITIZED,
                         "needs qemu-user")
    def test_avx2_is_not_used_without_f16c(self):
        def offers_avx2(cpu):
            return "avx2" in subprocess.run(["qemu-x86_64", "-cpu", cpu, PROGRAM, "--version"], check=True,
                                            capture_output=True, text=True).stdout

        self.assertEqual([offers_avx2("max"), offers_avx2("max,-f16c")], [True, False])
