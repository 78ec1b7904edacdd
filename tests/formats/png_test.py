"""PNG files: 16 bits, previews of any slice, padded flipbooks, and the forms that other programs write."""

import struct
import zlib

import numpy as np

from support.grid_files import GridFileTest, scattered
from support.pictures import png, png_of_rows
from support.program import measures_memory


class SixteenBits(GridFileTest):
    def codes(self, name, channels):
        self.assertEqual(self.read(name)[24], 16)
        return np.rint(self.read_image(name, channels).astype(float) * 65535)

    def test_a_bake_has_the_nearest_of_65536_codes(self):
        for values, channels in (scattered(9, 7), "Y"), (scattered(9, 7, 3), "R,G,B"):
            self.export(values, "fine.png, bits: 16, range: [-4, 4]", settings="size: [7, 9]")
            expected = np.floor((values.astype(float) + 4) / 8 * 65535 + 0.5)
            self.assert_same(self.codes("fine.png", channels).squeeze(), expected)
            self.assertEqual(self.info("fine.png")["scale"], [-4, 4])
            np.testing.assert_allclose(self.load("fine.png, range: [-4, 4]"), values, atol=4.1 / 65535)

    def test_clipping_is_judged_by_the_finer_codes(self):
        done = self.export(np.array([[0, 1.001]]), "a.png, range: [0, 1]", "b.png, range: [0, 1], bits: 16",
                           settings="")
        self.assertNotIn("a.png: warning", done.stderr)
        self.assertIn("b.png: warning", done.stderr)

    def test_pictures_passes_and_previews(self):
        self.write("sky.yaml", """
            render: {size: [8, 8], samples: 1}
            environment: {type: color, color: [0.001, 0.2, 0.7]}
            bakes: {mist: {type: noise, size: [4, 4]}}
            outputs: [{path: sky.png, bits: 16, tonemap: none}, {path: sky.exr, passes: direction},
                      {path: way.png, bits: 16, passes: direction},
                      {path: fine.png, bake: mist, colormap: magma, bits: 16},
                      {path: coarse.png, bake: mist, colormap: magma}]""")
        self.run_program("render", "sky.yaml")
        srgb = np.array([12.92 * 0.001, *(1.055 * np.array([0.2, 0.7]) ** (1 / 2.4) - 0.055)])
        np.testing.assert_allclose(self.codes("sky.png", "R,G,B")[0, 0], srgb * 65535, atol=0.51)
        direction = self.read_image("sky.exr", "direction.X").astype(float)
        np.testing.assert_allclose(self.codes("way.png", "R"), (direction + 1) / 2 * 65535, atol=0.51)
        np.testing.assert_allclose(self.codes("fine.png", "R,G,B") / 65535,
                                   self.read_image("coarse.png", "R,G,B"), atol=0.51 / 255)

    def test_other_depths_and_formats(self):
        np.save(self.folder / "in.npy", scattered(2, 2))
        self.assertIn("must be 8 or 16", self.convert("in.npy", "a.png, bits: 12", code=2).stderr)
        self.assertIn("'bits' has no effect", self.convert("in.npy", "a.exr, bits: 16").stderr)


class Slices(GridFileTest):
    def test_a_preview_shows_the_slice_that_holds_the_place(self):
        volume = scattered(3, 2, 5)  # in cells of 1 m, from (-1, 0, 2)
        views = {"x: 0.5": volume[::-1, ::-1, 1].T, "x: 4": volume[::-1, ::-1, 4].T,
                 "y: 1.5": volume[:, 1, :], "z: 2": volume[0, ::-1, :]}
        for place, expected in views.items():
            self.export(volume, f"cut.png, preview: true, slice: {{{place}}}")
            self.export(expected, "flat.png, preview: true", settings=f"size: {list(expected.shape[::-1])}")
            self.run_program("diff", "flat.png", "cut.png", "--abs", np.ptp(expected) * 1.01 / 255)

    def test_slices_that_cannot_be_shown(self):
        np.save(self.folder / "in.npy", scattered(3, 4, 5))
        for settings, cause in [("preview: true, slice: {y: 4.5}", "y runs from 0 to 4"),
                                ("preview: true, slice: {x: 1, y: 1}", "one of x, y and z"),
                                ("slice: {y: 1}", "needs 'preview: true'")]:
            self.assertIn(cause, self.convert("in.npy", f"a.png, {settings}", code=2).stderr)
        np.save(self.folder / "in.npy", scattered(3, 4))
        self.assertIn("is 2D", self.convert("in.npy", "a.png, preview: true, slice: {z: 0}", code=2).stderr)


class Padding(GridFileTest):
    def test_each_tile_repeats_its_edge(self):
        self.write("book.yaml", """
            frames: {range: 1-6}
            render: {size: [5, 4], samples: 1}
            camera: {position: [0, 0, 3], look_at: {keys: {0: [0, 0, 0], 1: [0, 9, 0]}}}
            environment: {type: gradient, zenith: 1, horizon: 0.5, ground: 0}
            bakes: {wind: {type: curl, size: [5, 4], rms_speed: {keys: {0: 1, 1: 9}}}}
            outputs:
              - {path: tight.exr, flipbook: true, bake: wind}
              - {path: loose.exr, flipbook: true, bake: wind, padding: 2}
              - {path: tight.png, flipbook: true}
              - {path: loose.png, flipbook: true, padding: 2}""")
        self.run_program("render", "book.yaml")
        for kind in "exr", "png":
            tiles = self.read_image(f"tight.{kind}", "R,G").reshape(2, 4, 3, 5, 2)
            expected = np.pad(tiles, [(0, 0), (2, 2), (0, 0), (2, 2), (0, 0)], "edge").reshape(16, 27, 2)
            self.assert_same(self.read_image(f"loose.{kind}", "R,G"), expected)
        self.assertIn("needs 'flipbook: true'", self.export_refusal("padding: 1"))

    def export_refusal(self, settings):
        np.save(self.folder / "in.npy", scattered(2, 2))
        return self.convert("in.npy", f"a.png, {settings}", code=2).stderr


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Reading(GridFileTest):
    def test_a_transparent_colour_becomes_alpha_at_every_depth(self):
        for bits, row in (1, b"\x40"), (4, b"\x0f"), (8, b"\0\xff"), (16, b"\0\0\xff\xff"):
            self.write("grey.png", png_of_rows(2, [row], bits, 0, tRNS=struct.pack(">H", 2**bits - 1)))
            self.assertEqual(self.load("grey.png, channels: [Y, A]").tolist(), [[[0, 1], [1, 0]]])
        for bits, white in (8, 255), (16, 65535):
            row = bytes(3 * bits // 8) + b"\xff" * (3 * bits // 8)
            self.write("rgb.png", png_of_rows(2, [row], bits, 2, tRNS=struct.pack(">3H", *[white] * 3)))
            self.assertEqual(self.load("rgb.png, channels: [R, A]").tolist(), [[[0, 1], [1, 0]]])

    def test_faults_that_leave_the_pixels_whole_are_passed_over(self):
        plain = png(np.uint8([[[0], [255]]]))
        head, body, end = plain[:33], plain[33:-12], plain[-12:]
        packed = zlib.compress(b"\0\0\xff")
        for middle in [chunk(b"iCCP", b"a\0\0junk") + body, chunk(b"tEXt", b"\0no keyword") + body,
                       chunk(b"tEXt", b" odd  name \0x") + body, chunk(b"zTXt", b"a\0\0junk") + body,
                       chunk(b"gAMA", bytes(4)) * 2 + body, body + chunk(b"gAMA", b"\0\1\0\0"),
                       chunk(b"eXIf", b"junk") + body, chunk(b"sRGB", b"\x09") + body,
                       chunk(b"prVt", b"?") + body,
                       chunk(b"IDAT", packed[:-4] + bytes(4)), body + chunk(b"IDAT", b""),
                       chunk(b"IDAT", b"") + chunk(b"IDAT", packed[:3]) + chunk(b"IDAT", packed[3:]),
                       chunk(b"IDAT", zlib.compress(b"\0\0\xff more"))]:
            with self.subTest(middle[:24]):
                self.write("odd.png", head + middle + end + b"after the end")
                self.assertEqual(self.load("odd.png").tolist(), [[0, 1]])

    def test_files_that_break_the_standard_are_read_as_far_as_their_pixels_go(self):
        plain = png(np.uint8([[[0], [255]]]))
        head, body, end = plain[:33], plain[33:-12], plain[-12:]
        packed = zlib.compress(b"\0\0\xff")
        for name, file in {
                "interrupted": head + chunk(b"IDAT", packed[:3]) + chunk(b"tEXt", b"a\0b")
                + chunk(b"IDAT", packed[3:]) + end,
                "long end": head + body + chunk(b"IEND", b"?"),
                "many texts": head + chunk(b"tEXt", b"a\0b") * 1100 + body + end,
                "iOS": head[:8] + chunk(b"CgBI", bytes(4)) + head[8:] + chunk(b"IDAT", packed[2:]) + end,
                "spare colours": png_of_rows(2, [b"\x40"], 1, 3, PLTE=bytes(3) + b"\xff" * 9)}.items():
            with self.subTest(name):
                self.write("odd.png", file)
                self.assertEqual(self.load("odd.png").reshape(2, -1)[:, 0].tolist(), [0, 1])

    @measures_memory
    def test_a_picture_of_8_bits_stays_that_in_memory(self):
        peaks = []
        for side in 16, 2048:
            self.write("map.png", png(np.full((side, 2 * side, 3), 99, np.uint8)))
            self.write("sky.yaml", "environment: {type: image, path: map.png}")
            peaks.append(self.peak_memory("check", "sky.yaml"))
        self.assertLess((peaks[1] - peaks[0]) * 1024, 1.5 * 2048 * 4096 * 3)
