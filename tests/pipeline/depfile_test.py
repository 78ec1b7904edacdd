"""Depfiles with awkward names and missing files, tried with Make and Ninja themselves."""

import os
import string
import subprocess

import numpy as np

from support.pictures import png
from support.program import PROGRAM, ProgramTest

RULES = {
    "Make": ("Makefile", "out.exr:\n\t{command}\n-include out.d\n"),
    "Ninja": ("build.ninja", "rule r\n  command = {command}\n"
                             "  depfile = out.d\n  deps = gcc\nbuild out.exr: r\n")}
SCENE = "render: {size: [1, 1]}\nenvironment: {color: 1}\noutputs: [{path: out.exr}]\n"


class DepfileTest(ProgramTest):
    def build(self, tool):
        """What the tool prints."""
        name, rule = RULES[tool]
        (self.folder / name).write_text(rule.format(command=f"{PROGRAM} render s.yaml --depfile out.d"))
        return subprocess.run(tool.lower(), cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True).stdout

    def test_a_name_is_followed_or_warned_of(self):
        top = self.folder
        for tool in RULES:
            for character in sorted(set(string.punctuation + " é") - set("/\\")):
                with self.subTest(tool=tool, character=character):
                    self.folder = top / f"{tool}{ord(character)}"
                    name = self.write(f"a{character}b.yaml", SCENE)
                    self.write("s.yaml", "include: '{}'".format(name.replace("'", "''").replace("$", "$$")))
                    if f"{tool} cannot read the '{character}'" in self.build(tool):
                        self.assertNotIn(character, " #$é-_.,+@()")
                        continue
                    self.assertRegex(self.build(tool), "is up to date|no work to do")
                    later = (self.folder / "out.exr").stat().st_mtime_ns + 1
                    os.utime(self.folder / name, ns=(later, later))
                    self.assertIn("1 scene ok", self.build(tool))

    def test_a_missing_texture_is_picked_up_when_it_comes(self):
        top = self.folder
        for tool in RULES:
            with self.subTest(tool):
                self.folder = top / tool
                self.write("s.yaml", SCENE + "objects: {o: {shape: mesh, path: m.obj}}")
                self.write("m.obj", "mtllib m.mtl\nusemtl m\n"
                                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
                self.write("m.mtl", "newmtl m\nmap_Kd C:/art/bark.png\n")
                self.assertIn("left out", self.build(tool))
                self.write("bark.png", png(np.zeros((1, 1, 3), "u1")))
                os.utime(self.folder / "bark.png", ns=((self.folder / "out.exr").stat().st_mtime_ns + 1,) * 2)
                self.assertIn("1 scene ok", self.build(tool))
                self.assertNotIn("1 scene ok", self.build(tool))
