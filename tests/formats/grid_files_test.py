"""Grid files, written by fieldbake and read by others, and the other way round."""

import os
import pathlib
import re
import struct
import subprocess
import unittest

import numpy as np
import pyopenvdb as vdb

from support.grid_files import GridFileTest, scattered
from support.pictures import exr, png, png_of_rows

SAMPLES = os.environ.get("FIELDBAKE_SAMPLES")


class Writing(GridFileTest):
    def test_npy_has_the_bytes_that_numpy_gives_it(self):
        for shape in (4, 5), (4, 5, 2), (6, 4, 5), (6, 4, 5, 3):
            self.export(scattered(*shape), "out.npy", "half.npy, precision: half", settings="")
            self.assertEqual(self.read("out.npy"), self.read("in.npy"))
            self.assert_same(np.load(self.folder / "half.npy"), scattered(*shape).astype(np.float16))

    def test_vdb(self):
        wind = scattered(9, 4, 11, 3)
        self.export(wind, "wind.vdb, axes: blender", "half.vdb, precision: half, name: gust")
        grid = vdb.read(str(self.folder / "wind.vdb"), "velocity")
        self.assertIsInstance(grid, vdb.Vec3SGrid)
        self.assertEqual((grid.vectorType, grid.gridClass), ("contravariant relative", "unknown"))
        self.assertEqual(grid.activeVoxelCount(), 9 * 4 * 11)
        for (k, j, i), _ in np.ndenumerate(wind[..., 0]):
            x, y, z = -1 + (i + 0.5) * 5 / 11, (j + 0.5) / 2, 2 + (k + 0.5) / 3
            index = np.array(grid.transform.worldToIndex((x, -z, y)))
            np.testing.assert_allclose(index, (i, 8 - k, j), atol=1e-9)
            u, v, w = wind[k, j, i]
            self.assertEqual(grid.getConstAccessor().getValue((i, 8 - k, j)), (u, -w, v))
        halves = np.zeros((11, 4, 9, 3), np.float32)
        vdb.read(str(self.folder / "half.vdb"), "gust").copyToArray(halves)
        self.assert_same(halves.transpose(2, 1, 0, 3), wind.astype(np.float16))

        self.export(wind[..., 0], "smoke.vdb")
        self.assertIsInstance(vdb.read(str(self.folder / "smoke.vdb"), "density"), vdb.FloatGrid)

    def test_dds(self):
        wind = scattered(6, 4, 5, 3)
        self.export(wind, "wind.dds, precision: half")
        header = subprocess.check_output(["nvddsinfo", "wind.dds"], cwd=self.folder, text=True)
        for line in "Width: 5", "Height: 4", "Depth: 6", "R16G16B16A16_FLOAT", "TEXTURE3D", "DDSCAPS2_VOLUME":
            self.assertIn(line, header)
        texels = np.frombuffer(self.read("wind.dds"), "<f2", offset=148).reshape(6, 4, 5, 4)
        self.assert_same(texels[..., :3], wind.astype(np.float16))

    def test_exr_atlas_in_every_compression(self):
        wind = scattered(6, 21, 5, 3)
        atlas = np.vstack([np.hstack(wind[:3]), np.hstack(wind[3:])])
        for compression in "zip", "piz", "none":
            self.export(wind, f"wind.exr, compression: {compression}")
            self.assert_same(self.read_image("wind.exr", "R,G,B"), atlas)
        self.export(wind[..., 0], "grey.exr, columns: 1, precision: half")
        grey = np.vstack(wind[..., :1]).astype(np.float16)
        self.assert_same(self.read_image("grey.exr", "R,G,B"), grey.repeat(3, axis=-1))

    def test_flow_map_prints_its_range_and_reads_back_with_it(self):
        flow = scattered(4, 5, 2).clip(-1.5, 1)
        flow[0, 0] = -2, 0
        done = self.export(flow, "flow.png", settings="")
        self.assertRegex(done.stdout + done.stderr, r"-2\b.*\b2\b")
        codes = np.rint(self.read_image("flow.png", "R,G,B") * 255)
        self.assert_same(codes[..., :2], np.floor((flow.astype(float) + 2) / 4 * 255 + 0.5))
        self.assertTrue((codes[..., 2] == 128).all())
        np.testing.assert_allclose(self.load("flow.png, range: [-2, 2]"), flow, atol=2.001 / 255)

    def test_a_png_records_its_range_but_is_read_from_0_to_1(self):
        self.export(np.array([[-3, 0.5]]), "map.png", settings="")
        self.assertEqual(self.info("map.png")["scale"], [-3, 0.5])
        self.assertIn("range: [-3, 0.5]", self.run_program("info", "map.png").stdout)
        listing = subprocess.check_output(["oiiotool", "--info", "-v", "map.png"], cwd=self.folder, text=True)
        self.assertIn('fieldbake:range: "-3 0.5"', listing)
        self.assert_same(self.load("map.png"), np.array([[0, 1]]))
        self.assertIsNone(self.info(self.write("painted.png", png(np.uint8([[[7]]]))))["scale"])

    def test_a_range_that_cuts_data_off_is_warned_of(self):
        done = self.export(np.array([[-3, 0.5]]), "map.png, range: [0, 1]", settings="")
        self.assertIn("map.png: warning: values run from -3 to 0.5", done.stderr)
        self.write("lens.yaml", """
            render: {size: [16, 16], samples: 1}
            fields: {lens: {type: radial, amplitude: 0.1}}
            outputs: [{path: tight.png, passes: shift, range: [-1e-4, 1e-4]},
                      {path: wide.png, passes: shift, range: [-1, 1]}]""")
        self.assertEqual(re.findall(r"(\w+).png: warning", self.run_program("render", "lens.yaml").stderr),
                         ["tight"])
        self.assertEqual(self.info("tight.png")["scale"], [-1e-4, 1e-4])

    def test_unreal_limits_are_warned_of(self):
        self.assertIn("128", self.export(scattered(129, 1, 2, 3), "wind.fga").stderr)
        self.assertIn("65504", self.export(scattered(2, 2, 2, 3) * 1000, "wind.fga").stderr)


class Reading(GridFileTest):
    def test_npy_of_any_type_order_and_version(self):
        wind = np.rint(scattered(3, 4, 5, 3) * 9)
        for array in [wind.astype(kind) for kind in ("<f2", "<f8", ">f4", "i1", ">i8")] + [wind > 0]:
            for order, version in ("C", (2, 0)), ("F", (1, 0)):
                with open(self.folder / "in.npy", "wb") as file:
                    np.lib.format.write_array(file, np.asarray(array, order=order), version)
                self.assert_same(self.load("in.npy"), array)
        for array, cause in (wind.astype(complex), "<c16"), (wind.ravel(), "has 1"), (wind[:0], "from 1"):
            np.save(self.folder / "in.npy", array)
            self.assertIn(cause, self.refusal("in.npy"))

    def test_size_settles_what_three_axes_mean(self):
        for last, size, is_given in (2, [5, 4], 0), (2, [2, 5, 4], 1), (3, [3, 5, 4], 0), (3, [5, 4], 1):
            self.export(scattered(4, 5, last), "out.exr", settings=f"size: {size}" if is_given else "")
            self.assertEqual(self.info("out.exr")["size"], size)
        self.assertIn("the file's grid is 3 x 5 x 4", self.refusal("in.npy, size: [4, 5, 3]"))

    def test_sparse_vdb_with_several_grids(self):
        smoke, wind = vdb.FloatGrid(), vdb.Vec3SGrid()
        smoke.name, wind.name = "density", "vel"
        smoke.transform = vdb.createLinearTransform(0.5)
        smoke.fill((-8, 0, 8), (7, 7, 15), 2.0)
        smoke.getAccessor().setValueOn((9, 0, 8), 3.0)
        wind.gridClass = "staggered"
        wind.fill((0, 0, 0), (1, 1, 1), (2.0, 4.0, 6.0))
        vdb.write(str(self.folder / "sim.vdb"), grids=[smoke, wind])

        expected = np.zeros((8, 8, 18))
        expected[..., :16], expected[0, 0, 17] = 2, 3
        self.assert_same(self.load("sim.vdb, name: density"), expected)
        self.assertEqual(self.info("sim.vdb", "--name", "density")["bounds"],
                         {"min": [-4.25, -0.25, 3.75], "max": [4.75, 3.75, 7.75]})
        self.assertEqual(self.load("sim.vdb, name: vel")[0, 0].tolist(), [[2, 4, 6], [1, 4, 6]])
        self.assertIn("'density', 'vel'", self.refusal("sim.vdb"))
        smoke.getAccessor().setValueOn((999, 999, 999), 1.0)
        vdb.write(str(self.folder / "sim.vdb"), grids=[smoke])
        self.assertIn("span 1008 x 1000 x 992 cells", self.refusal("sim.vdb"))

    def test_dds_with_the_older_header_and_mip_levels(self):
        flow = scattered(2, 4, 2).astype("<f2")
        header = struct.pack("<4s7I44x3I20x2I12x", b"DDS ", 124, 0x2100F, 2, 4, 16, 0, 3,
                             32, 4, 112, 0x401008, 0)
        self.write("flow.dds", header + flow.tobytes() + bytes(3 * 4))
        self.assert_same(self.load("flow.dds"), flow)
        self.write("flow.dds", header.replace(struct.pack("<I", 112), b"DXT1") + bytes(8))
        self.assertIn("compressed", self.refusal("flow.dds"))

    def test_pictures_are_data(self):
        def paint(color, name):
            subprocess.run(["oiiotool", "--pattern", f"constant:color={color}", "6x4",
                            str(color.count(",") + 1), "-d", "uint16", "-o", name],
                           cwd=self.folder, check=True)
            return name
        np.testing.assert_allclose(self.load(paint("0.2,0.4,0.6", "a.png")), [[[0.2, 0.4, 0.6]] * 6] * 4)
        np.testing.assert_allclose(self.load("a.png, channels: [g]"), np.full((4, 6), 0.4))
        np.testing.assert_allclose(self.load(paint("0.2,0.2,0.2,1", "b.PNG")), np.full((4, 6), 0.2))
        self.assertEqual(self.load("a.png, size: [2, 2, 6], columns: 3").shape, (6, 2, 2, 3))
        self.assertIn("not an atlas", self.refusal("a.png, size: [2, 2, 6], columns: 2"))

    def test_errors_name_the_file_and_the_cause(self):
        self.export(scattered(6, 4, 5, 3), "wind.vf", "wind.vdb")
        np.save(self.folder / "nan.npy", np.array([[1, 2], [np.nan, 4]]))
        for name, cause in ((self.write("cut.vf", self.read("wind.vf")[:-4]), "cut off"),
                            (self.write("cut.vdb", self.read("wind.vdb")[:-4]), "cut off"),
                            (self.write("wind.fga", self.read("wind.vf")), "its content is .vf")):
            for message in self.refusal(name), self.run_program("info", name, code=2).stderr:
                self.assertRegex(message, f"{name}.*{cause}")
        self.assertRegex(self.refusal("nan.npy"), r"nan.npy: cell \(0, 1\).*NaN")

    def test_a_small_file_that_claims_much_is_refused(self):
        small = exr({"Y": np.zeros((64, 1), np.float32)})
        wide = small.replace(struct.pack("<4i", 0, 0, 0, 63), struct.pack("<4i", 0, 0, 32767, 63))
        wordy = small[:8] + b"owner\0string\0" + struct.pack("<i", 2**31 - 1) + small[8:]
        self.export(scattered(2, 2, 2), "smoke.vdb")
        named = self.read("smoke.vdb").replace(b"\7\0\0\0density", b"\7\0\0\xffdensity")
        for name, content, cause in [("named.vdb", named, "a length in its header"),
                                     ("wide.exr", wide, "too small for 32768 x 64 pixels"),
                                     ("wordy.exr", wordy, "ends in its header"),
                                     ("wide.png", png_of_rows(32768, [b""], 16, 6), "too small for 32768")]:
            self.assertIn(cause, self.refusal(self.write(name, content)))

    def test_the_memory_limit_holds_before_a_file_is_decoded(self):
        flat = ["flat.png", "flat.jpg", "flat.hdr", "zip.exr", "dwab.exr"]
        subprocess.run("oiiotool --pattern constant 1024x1024 3 -d float -o flat.png -o flat.jpg -o flat.hdr "
                       "--compression zip -o zip.exr --compression dwab -o dwab.exr".split(),
                       cwd=self.folder, check=True)
        smoke = vdb.FloatGrid()
        smoke.fill((0, 0, 0), (127, 127, 127), 1.0)
        vdb.write(str(self.folder / "flat.vdb"), grids=[smoke])
        for name in *flat, "flat.vdb":
            self.convert(name)
            done = self.run_program("bake", "scene.yaml", "--max-memory", "4M", code=2)
            self.assertRegex(done.stderr, f"{name}: reading its .* needs about .* --max-memory")

    @unittest.skipUnless(SAMPLES, "FIELDBAKE_SAMPLES is not set")
    def test_files_from_other_exporters(self):
        folder = pathlib.Path(SAMPLES) / "vector-fields"
        for path in folder.glob("*.fga"):
            text = path.read_text()
            numbers = np.array([float(word) for word in text.split(",") if word.strip()])
            stored = numbers[9:].reshape(*numbers[2::-1].astype(int), 3)
            expected = stored[:, :, ::-1].transpose(2, 0, 1, 3)[..., [1, 2, 0]] * [0.01, 0.01, -0.01]
            for variant in (text, "\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", " "),
                            re.sub(r"(\d+),", r"\1.000000,", text, count=3)):
                loaded = self.load(self.write("wind.fga", variant.encode()))
                np.testing.assert_allclose(loaded, expected, rtol=3e-7)
        data = (folder / "test.vf").read_bytes()
        stored = np.frombuffer(data, "<f4", offset=10).reshape(*struct.unpack("<3H", data[4:10])[::-1], 3)
        self.assert_same(self.load(self.write("wind.vf", data)), stored[::-1] * [1, 1, -1])


class Info(GridFileTest):
    def test_vectors(self):
        wind = scattered(6, 4, 5, 3)
        self.export(wind, "wind.vdb")
        info = self.info("wind.vdb")
        self.assertEqual((info["path"], info["size"], info["channels"]), ("wind.vdb", [5, 4, 6], 3))
        self.assertEqual(info["bounds"], {"min": [-1, 0, 2], "max": [4, 2, 5]})
        self.assertEqual((info["min"], info["max"], info["non_finite"]), (wind.min(), wind.max(), 0))
        wind = wind.astype(float)
        self.assertAlmostEqual(info["rms_speed"], np.sqrt((wind ** 2).sum(-1).mean()))
        terms = np.array([np.gradient(wind[..., c], step, axis=2 - c)[1:-1, 1:-1, 1:-1]
                          for c, step in enumerate((1, 0.5, 0.5))])
        self.assertAlmostEqual(info["divergence"], np.sqrt((terms.sum(0) ** 2).mean() / (terms ** 2).mean()))
        self.assertRegex(self.run_program("info", "wind.vdb").stdout, r"size +5 x 4 x 6")

    def test_non_finite_values_are_counted_and_left_out(self):
        np.save(self.folder / "holes.npy", np.array([[1, np.inf], [np.nan, -4]]))
        info = self.info("holes.npy")
        self.assertEqual([info[key] for key in ("min", "max", "non_finite", "bounds", "divergence")],
                         [-4, 1, 2, None, None])

    def test_a_picture_has_names_and_no_speed(self):
        subprocess.run(["oiiotool", "--pattern", "constant:color=1,2,3,9", "6x4", "4", "--chnames", "R,G,B,Z",
                        "-d", "half", "-o", "shot.exr"], cwd=self.folder, check=True)
        info = self.info("shot.exr")
        self.assertEqual([info[key] for key in ("size", "names", "max", "rms_speed")],
                         [[6, 4], list("RGBZ"), 9, None])
        self.assert_same(self.load("shot.exr, channels: [Z]"), np.full((4, 6), 9))
        self.write("cropped.exr", exr({"Z": np.float32([[9]])}, display=(-1, 0, 1, 0)))
        self.assert_same(self.load("cropped.exr, channels: [Z]"), np.float32([[0, 9, 0]]))

    def test_one_bad_file_does_not_hide_the_others(self):
        np.save(self.folder / "good.npy", scattered(2, 3))
        done = self.run_program("info", "missing.vf", "good.npy", code=2)
        self.assertIn("missing.vf", done.stderr)
        self.assertIn("good.npy", done.stdout)
