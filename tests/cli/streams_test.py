"""Runs whose standard streams are closed or redirected, and outputs that are links."""

import os
import socket
import subprocess

import numpy as np

from support.examples import noise
from support.program import PATIENCE, PROGRAM, ProgramTest

# Pictures that are black bring a note each, so that messages are printed while files are open.
CHATTY = """
    frames: {range: 1-24}
    camera: {position: [0, {keys: {0: 0, 1: 1}}, 4]}
    render: {size: [16, 16], samples: 1}
    bakes: {air: {type: curl, size: [20, 20, 20], evolve: 2}}
    outputs: [{path: 'air#.fga', bake: air}, {path: 'shot#.exr'}]
"""


class StreamsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", noise("[{path: n.npy, bake: n}]"))
        # Links like those in /dev, which a faulty build that ran as root could replace.
        os.symlink("/proc/self/fd/1", self.folder / "stdout")
        os.symlink("/proc/self/fd/2", self.folder / "stderr")

    def shell(self, script, code=0):
        done = subprocess.run(["bash", "-c", f'fieldbake() {{ "$0" "$@"; }}; {script}', PROGRAM],
                              cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def test_messages_never_land_in_outputs_when_streams_are_closed(self):
        self.write("chatty.yaml", CHATTY)
        self.run_program("render", "chatty.yaml", "-o", "plain")
        for i, (closing, code) in enumerate([("2>&-", 0), (">&-", 3), ("<&- >&- 2>&-", 3)]):
            with self.subTest(closing):
                self.shell(f"fieldbake render chatty.yaml -v -j 3 -o out{i} --cache cache{i} {closing}", code)
                self.assertTrue(self.files_in(f"out{i}") == self.files_in("plain"))

    def test_closed_standard_input_is_not_an_empty_scene(self):
        self.assertIn("cannot read", self.shell("fieldbake check - <&-", 2).stderr)

    def test_a_report_to_an_open_file_takes_its_turn_there(self):
        self.run_program("bake", "s.yaml")
        os.symlink("stdout", self.folder / "alias")
        marks = {"diff n.npy n.npy --junit": "<testsuite", "bake s.yaml --depfile": "n.npy:"}
        for command, mark in marks.items():
            for name, redirection in [("stdout", ">>log"), ("stdout", ">log"), ("alias", ">log"),
                                      ("stderr", ">log 2>&1"), ("/dev/fd/5", ">log 5>&1"),
                                      ("/proc/$$/fd/1", ">>log")]:
                with self.subTest(command=command, name=name, redirection=redirection):
                    self.shell(f"{{ echo first; fieldbake {command} {name} -q; echo last; }} {redirection}")
                    self.assertRegex(self.read("log").decode(), f"(?s)^first\n.*{mark}.*\nlast\n$")
                    os.remove(self.folder / "log")

    def test_a_report_reaches_a_socket(self):
        ours, theirs = socket.socketpair()  # what a service manager gives as standard output
        with ours, theirs:
            process = self.start_program("bake", "s.yaml", "-q", "--depfile", "stdout", stdout=theirs)
            self.assertEqual(process.wait(), 0)
            self.assertTrue(ours.recv(100, socket.MSG_DONTWAIT).startswith(b"n.npy:"))

    def test_a_descriptor_that_is_not_open_is_an_error(self):
        for ending in ["/dev/fd/3 3>&-", "stdout >&-"]:
            done = self.shell(f"fieldbake bake s.yaml -q --depfile {ending}", 3)
            self.assertIn("cannot write", done.stderr)


class LinksTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.yaml", noise("[{path: out/n.npy, bake: n}, {path: other.npy, bake: n}]"))
        (self.folder / "out").mkdir()

    def test_a_chain_of_dangling_links_is_written_through(self):
        os.symlink("../step", self.folder / "out/n.npy")
        os.symlink("store/new/kept.npy", self.folder / "step")
        self.run_program("bake", "s.yaml")
        self.assertTrue((self.folder / "out/n.npy").is_symlink() and (self.folder / "step").is_symlink())
        np.testing.assert_array_equal(np.load(self.folder / "store/new/kept.npy"),
                                      np.load(self.folder / "other.npy"))

    def test_a_dangling_link_to_another_output_collides(self):
        os.symlink("../other.npy", self.folder / "out/n.npy")
        self.assertIn("overwrite", self.run_program("bake", "s.yaml", code=2).stderr)

    def test_a_link_to_itself_is_an_error_and_stays(self):
        os.symlink("n.npy", self.folder / "out/n.npy")
        self.assertIn("symbolic links", self.run_program("bake", "s.yaml", code=3).stderr)
        self.assertTrue((self.folder / "out/n.npy").is_symlink())
