"""`fieldbake diff`: what it reads, and each of its rules."""

import os
import pathlib
import subprocess
import unittest

import numpy as np

from support.pictures import exr, png, png_of_rows
from support.program import ProgramTest

SAMPLES = os.environ.get("FIELDBAKE_SAMPLES")


def picture():
    """40 x 37, in eighths: smooth enough to compress, and exact as halves."""
    y, x = np.mgrid[:37, :40]
    return {name: np.float32((x // 2 + y * step) % 9 / 8) for step, name in enumerate("RGBA", 1)}


def changed(*changes):
    """The picture as an EXR, with each (channel, x, y, amount) added to it."""
    channels = picture()
    for name, x, y, amount in changes:
        channels[name][y, x] += amount
    return exr(channels)


class DiffTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("g.exr", exr(picture()))

    def oiiotool(self, line):
        subprocess.run(["oiiotool", *line.split()], cwd=self.folder, check=True)

    def diff(self, golden, actual, *options, code):
        report = self.run_json("diff", golden, actual, *options, code=code)
        self.assertEqual(report["ok"], code == 0)
        return report["files"][0]


class ReadingTest(DiffTest):
    def test_every_lossless_exr_layout_holds_the_same_picture(self):
        layouts = [f"-d {kind} --compression {method}" for kind in ("half", "float")
                   for method in ("none", "rle", "zips", "zip", "piz", "pxr24")]
        layouts += ["--compression zip --tile 16 16", "--scanline --attrib openexr:lineOrder decreasingY"]
        self.oiiotool("g.exr " + " ".join(f"{layout} -o {i}.exr" for i, layout in enumerate(layouts)))
        for i, layout in enumerate(layouts):
            with self.subTest(layout):
                self.diff("g.exr", f"{i}.exr", code=0)

    def test_rows_may_be_stored_from_the_bottom_up(self):
        whole, rows, row = exr(picture()), 37, 8 + 40 * 16
        start = len(whole) - rows * row
        header = whole[:start - 8 * rows].replace(b"lineOrder\0\1\0\0\0\0", b"lineOrder\0\1\0\0\0\1")
        offsets = np.frombuffer(whole[start - 8 * rows:start], "<i8")[::-1]
        self.write("a.exr", header + offsets.tobytes() + b"".join(whole[at:at + row] for at in offsets))
        self.diff("g.exr", "a.exr", code=0)

    def test_lossy_files_read_as_openimageio_reads_them(self):
        files = {"b44": "exr", "b44a": "exr", "dwaa": "exr", "dwab": "exr", "rle": "hdr", "jpeg:100": "jpg"}
        for method, extension in files.items():
            with self.subTest(method):
                self.oiiotool(f"g.exr --ch R,G,B --attrib jpeg:subsampling 4:4:4 -d half "
                              f"--compression {method} -o a.{extension}")
                self.oiiotool(f"a.{extension} -d float --compression none -o b.exr")
                self.diff(f"a.{extension}", "b.exr", "--abs", 0.02 if extension == "jpg" else 0, code=0)
                whole = self.read(f"a.{extension}")
                self.write(f"a.{extension}", whole[:-30])
                self.diff(f"a.{extension}", f"a.{extension}", code=2)

    def test_png_depths_and_palettes_count_from_0_to_1(self):
        grey = np.uint8([[[0], [255], [255], [0]]])
        self.write("8.png", png(grey))
        self.diff("8.png", self.write("16.png", png(np.uint16(grey) * 257)), code=0)
        self.diff("8.png", self.write("1.png", png_of_rows(4, [b"\x60"], 1, 0)), code=0)
        self.write("palette.png", png_of_rows(2, [b"\1\0"], 8, 3, PLTE=b"\1\2\3\4\5\6", tRNS=b"\x80"))
        self.write("rgba.png", png(np.uint8([[[4, 5, 6, 255], [1, 2, 3, 128]]])))
        self.diff("palette.png", "rgba.png", code=0)
        self.write("off.png", png(np.uint16([[[1], [65535], [65535], [0]]])))
        self.assertEqual(self.diff("8.png", "off.png", code=1)["max_abs"], 1 / 65535)

    def test_one_png_level_is_exactly_a_255th(self):
        levels = np.arange(255, dtype=np.uint8).reshape(1, -1, 1)
        files = self.write("g.png", png(levels)), self.write("a.png", png(levels + 1))
        self.diff(*files, "--abs", 1 / 255, code=0)
        self.assertEqual(self.diff(*files, "--abs", 0.0039, code=1)["failing"], 255)

    def test_large_integers_are_not_rounded(self):
        for name, value in ("g.exr", 2**31), ("a.exr", 2**31 + 1):
            self.write(name, exr({"id": np.full((30, 30), value, np.uint32)}))
        self.assertEqual(self.diff("g.exr", "a.exr", code=1)["max_abs"], 1)

    def test_deep_exr_is_refused(self):
        self.oiiotool("g.exr --ch R,G,B,A,Z=1 --deepen -o deep.exr")
        for arguments in ["diff", "deep.exr", "deep.exr"], ["info", "deep.exr"]:
            self.assertIn("deep EXR", self.run_program(*arguments, code=2).stderr)

    def test_info_shows_the_data_window_of_the_first_part(self):
        self.oiiotool("g.exr --ch R --crop 4x3+0+0 g.exr --siappend -o parts.exr")
        (file,) = self.run_json("info", "parts.exr")["files"]
        self.assertEqual((file["size"], file["names"]), ([4, 3], ["R"]))

    def test_a_file_that_does_not_decode_is_an_error_even_against_itself(self):
        for name, content in [("cut.exr", self.read("g.exr")[:-9]), ("empty.png", b""), ("a.json", b"{"),
                              ("a.npy", b"\x93NUMPY"), ("a.fga", b"2,2,2,"), ("a.txt", b"text")]:
            with self.subTest(name):
                self.assertIn(name, self.run_program("diff", self.write(name, content), name, code=2).stderr)
        self.assertIn("absent.exr", self.run_program("diff", "g.exr", "absent.exr", code=2).stderr)


class RulesTest(DiffTest):
    def test_nan_and_infinity_fail_whatever_the_limits(self):
        self.write("all.exr", exr({name: plane * np.nan for name, plane in picture().items()}))
        self.write("nan.exr", changed(("B", 3, 4, np.nan)))
        self.write("inf.exr", changed(("B", 3, 4, np.inf)))
        self.write("minus.exr", changed(("B", 3, 4, -np.inf)))
        for pair in ["g all", "g nan", "nan g", "nan nan", "g inf", "inf g", "inf minus"]:
            for limits in ["--abs", 1e30, "--rel", 1e30, "--allow", "100%"], ["--flip", 1]:
                with self.subTest(pair):
                    self.diff(*(f"{name}.exr" for name in pair.split()), *limits, code=1)
        self.assertEqual(self.diff("g.exr", "nan.exr", code=1)["worst"], {"at": [3, 4], "channel": "B"})
        self.diff("inf.exr", "inf.exr", code=0)

    def test_another_shape_fails_whatever_the_limits(self):
        for change, word in [("--chnames X,Y,Z,W", "channels"), ("--ch R,G,B", "channels"),
                             ("--fullsize 80x80", "display window"), ("--origin +1+0", "data window"),
                             ("--crop 50x50+0+0", "size"), ("g.exr --siappend", "parts")]:
            with self.subTest(change):
                self.oiiotool(f"g.exr {change} -o a.exr")
                self.assertIn(word, self.diff("g.exr", "a.exr", "--abs", 9, code=1)["reason"])

    def test_later_parts_and_levels_count(self):
        self.write("other.exr", changed(("G", 5, 6, 0.5)))
        for name, second, title in ("a", "g", "two"), ("b", "other", "two"), ("c", "g", "three"):
            self.oiiotool(f"g.exr --attrib oiio:subimagename one {second}.exr --origin -2+1 "
                          f"--attrib oiio:subimagename {title} --siappend -o {name}.exr")
        self.diff("a.exr", "a.exr", code=0)
        self.assertEqual(self.diff("a.exr", "b.exr", code=1)["worst"], {"at": [3, 7], "channel": "two/G"})
        self.assertIn("three", self.diff("a.exr", "c.exr", code=1)["reason"])
        self.oiiotool("g.exr -otex:filter=box box.exr -otex:filter=gaussian soft.exr")
        self.assertIn("level", self.diff("box.exr", "soft.exr", code=1)["reason"])

    def test_limits(self):
        # The golden holds 0.5 at both pixels.
        self.write("a.exr", changed(("R", 8, 0, 0.25), ("G", 8, 0, 0.125), ("A", 0, 1, -0.125)))
        file = self.diff("g.exr", "a.exr", code=1)
        self.assertEqual((file["max_abs"], file["failing"], file["flip"]), (0.25, 2, None))
        self.assertAlmostEqual(file["rmse"], np.sqrt((0.25**2 + 2 * 0.125**2) / (40 * 37 * 4)), 12)
        self.assertEqual(file["worst"], {"at": [8, 0], "channel": "R"})
        for limits, code in {"--abs 0.25": 0, "--abs 0.24": 1, "--rel 0.5": 0, "--rel 0.4": 1,
                             "--abs 0.125 --rel 0.25": 0, "--allow 2": 0, "--allow 1": 1, "--allow 0.14%": 0,
                             "--allow 0.13%": 1, "--allow=1 --abs=0.125": 0, "--allow 2 --hard 0.25": 0,
                             "--allow 2 --hard 0.2": 1, "--abs 1 --hard 0.2": 1}.items():
            with self.subTest(limits):
                self.diff("g.exr", "a.exr", *limits.split(), code=code)
        for wrong in "--abs=-1", "--abs=nan", "--rel=0,5", "--allow=1.5", "--allow=101%", "--flip=2":
            message = self.run_program("diff", "g.exr", "a.exr", wrong, code=2).stderr
            self.assertIn(wrong.split("=")[0], message)

    def test_flip_alone_judges_colour_but_not_alpha(self):
        self.write("a.exr", changed(("R", 8, 0, 0.25)))
        mean = self.diff("g.exr", "a.exr", "--flip", 0.01, code=0)["flip"]
        self.assertIn("FLIP", self.diff("g.exr", "a.exr", "--flip", mean * 0.99, code=1)["reason"])
        self.diff("g.exr", "a.exr", "--flip", 0.01, "--abs", 0.1, code=1)
        self.diff("g.exr", self.write("a.exr", changed(("A", 8, 0, 0.25))), "--flip", 1, code=1)

    @unittest.skipUnless(SAMPLES, "FIELDBAKE_SAMPLES is not set")
    def test_flip_agrees_with_its_authors_tool(self):
        folder = pathlib.Path(SAMPLES) / "flip"
        for name, mean in ("blur.png", 0.043017), ("tint.png", 0.158243):
            found = self.diff(folder / "reference.png", folder / name, "--flip", 1, code=0)["flip"]
            self.assertAlmostEqual(found, mean, delta=1e-5)

    def test_volumes(self):
        volume = np.zeros((4, 5, 6, 3), np.float32)
        np.save(self.folder / "g.npy", volume)
        volume[3, 2, 1, 1] = 2
        np.save(self.folder / "a.npy", volume)
        self.assertEqual(self.diff("g.npy", "a.npy", code=1)["worst"], {"at": [1, 2, 3], "channel": "y"})
        self.diff("g.npy", "a.npy", "--flip", 1, code=1)
        np.save(self.folder / "a.npy", volume.reshape(5, 4, 6, 3))
        self.assertIn("size", self.diff("g.npy", "a.npy", "--abs", 9, code=1)["reason"])

    def test_every_grid_format_with_its_bounds(self):
        formats = ["npy", "vf", "dds", "png", "fga", "vdb", "exr"]
        outputs = ", ".join(f"{{path: w.{extension}, bake: w}}" for extension in formats)
        self.write("s.yaml", f"""
            bakes: {{w: {{type: curl, size: [4, 4, 4], bounds: {{min: [0, 0, 0], max: [1, 1, 1]}}}}}}
            outputs: [{outputs}]""")
        for folder, setting in ("g", "seed=0"), ("seed", "seed=1"), ("moved", "bounds.max=[1, 1, 1.5]"):
            self.run_program("bake", "s.yaml", "-o", folder, "--set", f"bakes.w.{setting}")
        self.run_program("diff", "g", "g")
        self.assertIn("7 of 7 files differ", self.run_program("diff", "g", "seed", code=1).stdout)
        files = self.run_json("diff", "g", "moved", "--abs", 1e9, code=1)["files"]
        self.assertEqual([file["path"] for file in files if not file["ok"]], ["w.exr", "w.fga", "w.vdb"])

    def test_json_value_by_value(self):
        self.write("g.json", '{"a": {"value": 0.5, "fired": true, "tick": null}, "b": [1, 9007199254740992]}')
        text = '\ufeff{"b":[1.0,9007199254740992],\r\n"a":{"tick":null,"fired":true,"value":5e-1}}'
        self.diff("g.json", self.write("a.json", text), code=0)
        self.write("a.json", text.replace("5e-1", "0.75"))
        self.assertEqual(self.diff("g.json", "a.json", code=1)["worst"], {"at": "/a/value", "channel": None})
        self.diff("g.json", "a.json", "--rel", 0.5, code=0)
        for old, new in [("true", "false"), ("true", "1"), ("null", "0"), ("1.0,", ""), ("tick", "tock"),
                         ('"tick":null,', ""), ("5e-1", '"0.5"'), ("992", "993")]:
            with self.subTest(new):
                self.diff("g.json", self.write("a.json", text.replace(old, new)), "--abs", 0.9, code=1)

    def test_folders(self):
        for side in "g", "a":
            self.write(f"{side}/.gitkeep", side)
        self.assertIn("nothing to compare", self.run_program("diff", "g", "a", code=2).stderr)
        for side in "g", "a":
            self.write(f"{side}/deep/é #$.EXR", changed())
            self.write(f"{side}/notes.txt", "same")
        self.run_program("diff", "g/", "a")
        self.run_program("diff", "g", "g.exr", code=2)
        self.write("g/lost.exr", changed())
        self.write("a/new.exr", changed())
        self.write("a/notes.txt", "other")
        files = self.run_json("diff", "g", "a", code=1)["files"]
        self.assertEqual({file["path"]: file["ok"] for file in files},
                         {"deep/é #$.EXR": True, "lost.exr": False, "new.exr": False, "notes.txt": False})
        self.write("a/lost.exr", "broken")
        self.assertEqual(len(self.run_json("diff", "g", "a", code=2)["files"]), 4)
