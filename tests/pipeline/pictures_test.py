"""Passes in EXR and PNG, and the promise that a part of a run equals that part of a whole one."""

import re
import subprocess

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from support.examples import write_examples
from support.program import ProgramTest

CHANNELS = {
    "color": "R G B A", "albedo": "albedo.R albedo.G albedo.B",
    "inscatter": "inscatter.R inscatter.G inscatter.B", "depth": "Z", "position": "P.X P.Y P.Z",
    "normal": "N.X N.Y N.Z", "id": "id", "direction": "direction.X direction.Y direction.Z",
    "deflection": "deflection", "stmap": "stmap.U stmap.V", "shift": "shift.U shift.V",
    "transmittance": "transmittance", "steps": "steps", "status": "status"}
EVERY_PASS = ("include: [yard.yaml]\noutputs:\n" + f"- {{path: all.exr, passes: [{', '.join(CHANNELS)}]}}\n"
              + "".join(f"- {{path: {name}.png, passes: [{name}]}}\n" for name in CHANNELS))


def srgb(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * np.power(linear, 1 / 2.4) - 0.055)


class PicturesTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_examples(self)
        self.write("passes.yaml", EVERY_PASS)

    def channel_types(self, name):
        listing = self.read(name).split(b"chlist\0")[1][4:].split(b"compression")[0]
        return {found[1].decode(): {1: "half", 2: "float"}[found[2][0]]
                for found in re.finditer(rb"([^\0]+)\0(.{16})", listing, re.DOTALL)}

    def test_channels_have_their_names_and_precision(self):
        self.run_program("render", "passes.yaml")
        self.assertEqual(self.channel_types("all.exr"), {
            channel: "half" if name in ["color", "albedo", "inscatter"] else "float"
            for name, channels in CHANNELS.items() for channel in channels.split()})
        assert_allclose(self.read_image("stmap.png", "R,G"),
                        self.read_image("all.exr", "stmap.U,stmap.V").clip(0, 1), atol=0.51 / 255)
        self.run_program("render", "passes.yaml", "--set", "outputs.0.precision=float", "--only", "all.exr")
        self.assertEqual(set(self.channel_types("all.exr").values()), {"float"})

    def test_a_cropped_sprite_has_its_margin_after_a_frame_that_needed_none(self):
        self.write("s.yaml", """
            frames: {range: 1-2}
            render: {size: [64, 64], samples: 2, transparent: true}
            camera: {position: [0, 0, 5]}
            environment: {color: 1}
            objects: {ball: {shape: sphere, radius: 0.5, material: {color: "#ff0000"}}}
            outputs: [{path: "a.##.exr"}, {path: "b.##.png"}]
        """)
        for more in ["-o", "alone"], ["-o", "after", "--only", "a.01.exr"]:
            self.run_program("render", "s.yaml", "--crop", "0,0,23,64", "--only", "b.02.png", *more)
        self.assertEqual(self.read("alone/b.02.png"), self.read("after/b.02.png"))

    def test_exposure_and_tone_maps(self):
        self.run_program("render", self.write("s.yaml", """
            render: {size: [2, 2]}
            environment: {color: [0.1, 0.2, 0.3]}
            outputs:
              - {path: linear.exr, exposure: 3, compression: piz}
              - {path: none.png, tonemap: none, exposure: 2}
              - {path: neutral.png, exposure: 0.5}
              - {path: agx.png, tonemap: AgX, exposure: 3}
        """))
        sky = np.array([0.1, 0.2, 0.3])
        assert_allclose(self.read_image("linear.exr", "R,G,B")[0, 0], sky, rtol=1e-3)
        assert_allclose(self.read_image("none.png", "R,G,B")[0, 0], srgb(np.minimum(sky * 4, 1)), atol=0.002)
        # Below its shoulder, PBR Neutral only takes away the 4% that a dielectric reflects.
        assert_allclose(self.read_image("neutral.png", "R,G,B")[0, 0], srgb(sky * 2**0.5 - 0.04), atol=0.002)
        self.assertTrue(np.all(np.diff([0.5, *self.read_image("agx.png", "R,G,B")[0, 0], 1]) > 0))

    def test_the_same_bytes_for_any_threads_instruction_set_cache_or_company(self):
        self.run_program("render", "passes.yaml", "-o", "first", "-j", 1)
        first = self.files_in("first")
        runs = [["-j", 2], ["-j", 7], ["--cache", "c"], ["--cache", "c"]]
        for i, options in enumerate(runs + [["--simd", name] for name in self.instruction_sets()]):
            self.run_program("render", "passes.yaml", "-o", i, *options)
            self.assertTrue(self.files_in(str(i)) == first, options)
        for name in ["color.png", "albedo.png", "inscatter.png", "transmittance.png", "steps.png"]:
            self.run_program("render", "passes.yaml", "-o", name, "--only", name)
            self.assertTrue(self.files_in(name) == {name: first[name]}, name)

    def test_a_crop_equals_the_whole_frame_even_in_false_colour(self):
        self.run_program("render", "passes.yaml", "-o", "whole")
        self.run_program("render", "passes.yaml", "-o", "crop", "--crop", "29,27,9,8")
        self.run_program("render", "passes.yaml", "-o", "cached", "--crop", "29,27,9,8", "--cache", "c")
        self.assertEqual(self.files_in("cached"), self.files_in("crop"))
        (self.folder / "cut").mkdir()
        cuts = [[f"whole/{name}", "--cut", "9x8+29+27", "-o", f"cut/{name}"]
                for name in self.files_in("whole")]
        subprocess.run(["oiiotool", *sum(cuts, [])], cwd=self.folder, check=True)
        self.run_program("diff", "cut", "crop")

    def test_some_frames_equal_those_of_a_full_run(self):
        self.run_program("render", "film.yaml", "-o", "full")
        self.run_program("render", "film.yaml", "-o", "part", "--frames", "3,2", "--only", "*[23].*")
        full, part = self.files_in("full"), self.files_in("part")
        self.assertEqual(sorted(part), ["beauty.0002.exr", "beauty.0003.exr", "gusts.2.npy", "gusts.3.npy",
                                        "look/02.png", "look/03.png"])
        self.assertLessEqual(part.items(), full.items())
        self.assertEqual(len(set(full.values())), len(full))

    def test_a_flipbook_holds_the_frames(self):
        self.assertNotIn("warning", self.run_program("render", "film.yaml").stderr)
        assert_array_equal(self.read_image("book.exr", "R"),
                           np.hstack([self.read_image(f"beauty.000{i}.exr", "R") for i in "123"]))
        assert_array_equal(np.load(self.folder / "gusts-book.npy"),
                           np.vstack([np.load(self.folder / f"gusts.{i}.npy") for i in "123"]))
        self.assertIn("####", self.run_program("check", "film.yaml", "--set", "outputs.2={path: a.exr}",
                                               code=2).stderr)
