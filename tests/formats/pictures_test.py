"""Pictures as other programs save them: layers, other primaries, infinities, cubes, EXIF and old packing."""

import base64
import json
import struct

import numpy as np

from support.grid_files import GridFileTest, scattered
from support.pictures import exr, png_of_rows

ACESCG = 0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767
# As the ACES documents give it, with Bradford's adaptation.
REC709_FROM_ACESCG = np.array([[1.70505, -0.62179, -0.08326], [-0.13026, 1.1408, -0.01055],
                               [-0.024, -0.12897, 1.15297]])


def flat(colour, layer="", kind=np.float32):
    return {layer + name: np.full((2, 4), value, kind) for name, value in zip("RGB", colour)}


def in_space(*figures):
    return [("chromaticities", "chromaticities", struct.pack("<8f", *figures))]


class Skies(GridFileTest):
    def sky(self, picture, code=0):
        self.write("map.exr", picture)
        self.write("sky.yaml", """
            render: {size: [1, 1], samples: 1}
            environment: {type: image, path: map.exr}
            outputs: [{path: seen.exr, precision: float}]""")
        self.messages = self.run_program("render", "sky.yaml", code=code).stderr
        return None if code else self.read_image("seen.exr", "R,G,B")[0, 0]

    def test_the_finished_layer_is_taken_whatever_comes_first(self):
        for name in "View Layer.Combined.", "beauty.", "rgba.":
            layers = {**flat([1, 1, 1], "AO."), **flat([0.5, 0.25, 2], name), **flat([3, 3, 3], "zz.")}
            np.testing.assert_allclose(self.sky(exr(layers)), [0.5, 0.25, 2], 1e-6)

    def test_the_finished_part_is_taken_too(self):
        self.write("ao.exr", exr(flat([1, 1, 1])))
        for part, layer in ("beauty", ""), ("second", "View Layer.Combined."):
            self.write("lit.exr", exr(flat([0.5, 0.25, 2], layer)))
            self.oiiotool("ao.exr", "--attrib", "oiio:subimagename", "AO",
                          "lit.exr", "--attrib", "oiio:subimagename", part, "--siappend", "-o", "both.exr")
            np.testing.assert_allclose(self.sky(self.read("both.exr")), [0.5, 0.25, 2], 1e-6)
            self.assertEqual(self.load("both.exr")[0, 0].tolist(), [0.5, 0.25, 2])

    def test_a_guess_among_layers_is_warned_of(self):
        layers = {**flat([1, 2, 3], "diffuse."), **flat([4, 4, 4], "glossy.")}
        np.testing.assert_allclose(self.sky(exr(layers)), [1, 2, 3], 1e-6)
        self.assertIn("so 'diffuse' is taken", self.messages)

    def test_a_tall_picture_among_other_layers_in_every_packing(self):
        planes = {name: scattered(600, 5) + i for i, name in enumerate(["AO.R", "B", "G", "R", "Z"])}
        self.write("tall.exr", exr(planes, display=(-1, 10, 5, 609)))
        expected = np.zeros((600, 7, 3), np.float32)
        expected[:590, 1:6] = np.stack([planes[name] for name in "RGB"], -1)[10:]
        for packing in "--compression zip", "--compression zips", "--compression piz", "--tile 16 48":
            self.oiiotool("tall.exr", *packing.split(), "-o", "packed.exr")
            self.assert_same(self.load("packed.exr"), expected)

    def test_other_primaries_are_converted_for_light_and_not_for_data(self):
        for colour in [0.5, 0.25, 0.125], [1, 1, 1]:
            np.testing.assert_allclose(self.sky(exr(flat(colour), attributes=in_space(*ACESCG))),
                                       REC709_FROM_ACESCG @ colour, atol=1e-4)
        self.assertEqual(self.load("map.exr").min(), 1)
        no_space = exr(flat([1, 2, 3]), attributes=in_space(*[0] * 8))
        np.testing.assert_allclose(self.sky(no_space), [1, 2, 3], 1e-6)
        self.assertIn("span no colour space", self.messages)

    def test_an_infinite_sun_is_the_largest_half_and_nan_is_refused(self):
        np.testing.assert_allclose(self.sky(exr(flat([np.inf, 1, 2], kind=np.float16))), [65504, 1, 2], 1e-6)
        self.assertRegex(self.messages, "map.exr: warning: 8 of its samples are infinite")
        self.sky(exr(flat([1, np.nan, 1])), code=2)
        self.assertIn("NaN, at pixel (0, 0)", self.messages)

    def test_a_cube_map_is_refused_by_name(self):
        self.sky(exr(flat([1, 1, 1]), attributes=[("envmap", "envmap", b"\1")]), code=2)
        self.assertIn("cube map", self.messages)
        self.sky(exr(flat([1, 1, 1]), attributes=[("envmap", "envmap", b"\0")]))


def exif(orientation, order=">"):
    start = b"MM" if order == ">" else b"II"
    return start + struct.pack(f"{order}HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)


class Orientation(GridFileTest):
    STORED = np.uint8([[0, 40, 80], [120, 160, 200]])

    def png(self, orientation):
        return png_of_rows(3, [row.tobytes() for row in self.STORED], 8, 0, eXIf=exif(orientation))

    def test_all_eight_as_the_exif_standard_defines_them(self):
        stored = self.STORED
        shown = [stored, stored[:, ::-1], np.rot90(stored, 2), stored[::-1], stored.T, np.rot90(stored, -1),
                 np.rot90(stored, 2).T, np.rot90(stored), stored]
        for orientation, expected in enumerate(shown, 1):
            self.assert_same(np.rint(self.load(self.write("a.png", self.png(orientation))) * 255), expected)

    def test_a_jpeg_in_either_byte_order(self):
        self.oiiotool(self.write("a.png", self.png(1)), "-o", "a.jpg")
        plain, stored = self.read("a.jpg"), self.load("a.jpg")
        for order in "<>":
            record = b"Exif\0\0" + exif(8, order)
            segment = b"\xff\xe1" + struct.pack(">H", len(record) + 2) + record
            self.write("b.jpg", plain[:2] + segment + plain[2:])
            self.assert_same(self.load("b.jpg"), np.rot90(stored))

    def test_gltf_ignores_it(self):
        def data(content):
            return "data:application/octet-stream;base64," + base64.b64encode(content).decode()
        corners = np.float32([-9, -9, 0, 9, -9, 0, 0, 9, 0, *[0.1] * 6]).tobytes()
        self.write("m.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
            "textures": [{"source": 0}], "images": [{"uri": "a.png"}],
            "buffers": [{"uri": data(corners), "byteLength": 60}],
            "bufferViews": [{"buffer": 0, "byteLength": 60}],
            "accessors": [{"bufferView": 0, "byteOffset": at, "componentType": 5126, "count": 3, "type": kind}
                          for at, kind in ((0, "VEC3"), (36, "VEC2"))]}))
        self.write("m.yaml", """
            camera: {position: [0, 0, 1], look_at: [0, 0, 0]}
            render: {size: [1, 1], samples: 1}
            objects: {m: {shape: mesh, path: m.gltf}}
            outputs: [{path: m.exr, passes: albedo}]""")
        seen = []
        for orientation in 1, 3:
            self.write("a.png", self.png(orientation))
            self.run_program("render", "m.yaml")
            seen.append(self.read_image("m.exr", "albedo.R").item())
        self.assertTrue(0 < seen[0] == seen[1] < 0.2, seen)


class Radiance(GridFileTest):
    def hdr(self, width, *pixels):
        return self.write("old.hdr", f"#?RADIANCE\n\n-Y 1 +X {width}\n".encode() + bytes(sum(pixels, ())))

    def test_the_older_packing_with_counts_of_two_bytes(self):
        name = self.hdr(520, (128, 128, 128, 129), (1, 1, 1, 4), (1, 1, 1, 2),
                        (128, 128, 128, 130), (1, 1, 1, 2))
        self.assertEqual(self.load(name).tolist(), [[1] * 517 + [2] * 3])
        self.assertIn("does not fit its row", self.refusal(self.hdr(4, (128, 128, 128, 129), (1, 1, 1, 4))))
