"""`diff` judges what the samples stand for: a PNG's range, alpha under FLIP, and light past a screen's."""

import struct

import numpy as np

from support.grid_files import GridFileTest
from support.pictures import exr, png


class MeaningTest(GridFileTest):
    def diff(self, *arguments, code):
        return self.run_json("diff", *arguments, code=code)["files"][0]


class Ranges(MeaningTest):
    def picture(self, name, values, settings=""):
        self.export(np.array([values], float), f"{name}, {settings}", settings="")
        return name

    def test_equal_pixels_in_other_ranges_differ(self):
        files = self.picture("g.png", [0, 1, 2]), self.picture("a.png", [0, 3, 6])
        found = self.diff(*files, code=1)
        self.assertEqual((found["max_abs"], found["failing"], found["worst"]["at"]), (4, 2, [2, 0]))
        self.assertIn("6, but the golden has 2; its range is [0, 6]", found["reason"])
        for limit, code in ("--abs=4", 0), ("--abs=3.9", 1), ("--rel=2.01", 0), ("--rel=1.9", 1):
            self.diff(*files, limit, code=code)
        self.diff(*files, "--flip=0.05", code=1)
        self.diff(*files, "--noise", code=1)

    def test_equal_values_in_other_ranges_match(self):
        self.diff(self.picture("g.png", [0, 2, 254], "range: [0, 255]"),
                  self.picture("a.png", [0, 2, 254], "range: [0, 510]"), "--abs=1e-12", code=0)

    def test_limits_are_in_the_values_units_however_narrow_the_range(self):
        self.picture("g.png", [0, 100], "range: [0, 255]")
        self.picture("a.png", [0, 101], "range: [0, 255]")
        self.diff("g.png", "a.png", "--abs=1", code=0)
        self.diff("g.png", "a.png", "--abs=0.9", code=1)
        narrow = "range: [1000, 1000.001], bits: 16"
        self.diff(self.picture("g.png", [1000], narrow), self.picture("a.png", [1000.0001], narrow), code=1)

    def test_a_picture_that_records_none_is_compared_by_its_pixels(self):
        self.diff(self.write("g.png", png(np.uint8([[[0], [255]]]))), self.picture("a.png", [3, 9]), code=0)


class Records(MeaningTest):
    def test_primaries_and_the_shape_of_pixels(self):
        def picture(name, *primaries):
            record = ([("chromaticities", "chromaticities", struct.pack("<8f", *primaries))]
                      if primaries else [])
            return self.write(name, exr(dict.fromkeys("RGB", np.ones((2, 2), np.float32)), attributes=record))
        plain = picture("plain.exr")
        self.diff(plain, picture("709.exr", 0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.31271, 0.32902), code=0)
        wide = picture("2020.exr", 0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329)
        self.assertIn("other chromaticities: red (0.708, 0.292)", self.diff(plain, wide, code=1)["reason"])
        self.oiiotool(plain, "--attrib", "PixelAspectRatio", 2.0, "-o", "wide.exr")
        self.assertIn("another pixel aspect: 2", self.diff(plain, "wide.exr", code=1)["reason"])


class Flip(MeaningTest):
    def test_colour_counts_as_far_as_alpha_shows_it(self):
        def flip(alpha, depth=np.uint8):
            top = np.iinfo(depth).max
            for name, colour in ("g.png", [top, 0, 0]), ("a.png", [0, top, top]):
                self.write(name, png(np.full((16, 16, 4), [*colour, alpha * top], depth)))
            return self.diff("g.png", "a.png", "--flip=1", code=0)["flip"]
        self.assertEqual((flip(0), flip(0, np.uint16)), (0, 0))
        self.assertTrue(0 < flip(0.01) < flip(0.2) < flip(1))

    def test_a_change_that_a_screen_cannot_show_is_warned_of(self):
        def warnings(golden, actual, rows):
            for name, value in ("g.exr", golden), ("a.exr", actual):
                plane = np.full((32, 32), 0.25, np.float32)
                plane[:rows, :rows] = value
                self.write(name, exr(dict.fromkeys("RGB", plane)))
            return "".join(self.diff("g.exr", "a.exr", "--flip=0.02", code=0)["warnings"])
        self.assertIn("from 300 to 9000", warnings(300, 9000, 16))
        self.assertIn("from 5000 to 500", warnings(5000, 500, 1))
        self.assertIn("from -1 to -4", warnings(-1, -4, 16))
        self.assertEqual(warnings(300, 301, 16) + warnings(0.5, 0.501, 16), "")
