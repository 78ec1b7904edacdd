"""Pictures and bakes as colours: the right way up, and in the right colour space."""

import base64
import json

import numpy as np

from support.meshes import cube_faces, obj
from support.pictures import exr, png
from support.renders import RenderTest, facing

CODES = np.random.default_rng(1).integers(0, 256, (4, 4, 3), dtype=np.uint8)
LINEAR = np.where(CODES <= 10, CODES / 255 / 12.92, ((CODES / 255 + 0.055) / 1.055) ** 2.4)
FRONT, ABOVE = facing([0, 0, 5], 2), facing([0, 5, 0], 2, up=[0, 0, -1])

SQUARE_OBJ = """\
    mtllib square.mtl
    v -1 -1 0
    v 1 -1 0
    v 1 1 0
    v -1 1 0
    vt 0 0
    vt 1 0
    vt 1 1
    vt 0 1
    usemtl painted
    f 1/1 2/2 3/3 4/4
    """


def square_gltf(material):
    positions = np.float32([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]])
    data = positions.tobytes() + np.float32([[0, 1], [1, 1], [0, 0], [1, 0]]).tobytes()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5,
                                    "material": 0}]}],
        "materials": [material], "textures": [{"source": 0}], "images": [{"uri": "codes.png"}],
        "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind}
                      for offset, kind in [(0, "VEC3"), (48, "VEC2")]],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})


class TexturesTest(RenderTest):
    def setUp(self):
        super().setUp()
        self.write("codes.png", png(CODES))
        self.write("square.obj", SQUARE_OBJ)
        self.write("square.mtl", "newmtl painted\nKd 1 1 1\nmap_Kd codes.png\n")
        self.write("square.gltf", square_gltf({"pbrMetallicRoughness": {
            "baseColorTexture": {"index": 0}, "baseColorFactor": [1, 0.5, 0.25, 1]}}))

    def albedo(self, camera, pixels=(4, 4), color=None, bakes=None, **body):
        if color is not None:
            body["material"] = {"color": color}
        return self.render("albedo", size=pixels, camera=camera, objects={"body": body}, bakes=bakes or {})

    def assert_colors(self, actual, expected):
        np.testing.assert_allclose(actual, np.broadcast_to(expected, actual.shape), atol=1e-5)

    def test_models_wear_their_own_textures_upright(self):
        self.assert_colors(self.albedo(FRONT, shape="mesh", path="square.obj"), LINEAR)
        self.assert_colors(self.albedo(FRONT, shape="mesh", path="square.gltf"), LINEAR * [1, 0.5, 0.25])

    def test_a_model_may_name_its_files_in_another_letter_case(self):
        self.write("maps/codes2.png", png(CODES))
        self.write("square.mtl", "newmtl painted\nKd 1 1 1\nmap_Kd Maps\\Codes2.PNG\n")
        self.write("square.obj", SQUARE_OBJ.replace("square.mtl", "SQUARE.MTL"))
        self.assert_colors(self.albedo(FRONT, shape="mesh", path="square.obj"), LINEAR)

    def test_a_mirrored_model_mirrors_its_texture(self):
        self.assert_colors(self.albedo(FRONT, shape="mesh", path="square.obj", scale=[-1, 1, 1]),
                           LINEAR[:, ::-1])

    def test_models_glow_as_their_materials_say(self):
        self.write("square.mtl", "newmtl painted\nKd 0 0 0\nKe 1 0.5 0.25\n")
        self.write("square.gltf", square_gltf({"emissiveFactor": [1, 0.5, 0.25]}))
        for path in "square.obj", "square.gltf":
            color = self.render("color", camera=FRONT, objects={"body": {"shape": "mesh", "path": path}})
            self.assert_colors(color, [1, 0.5, 0.25])

    def test_a_material_overrides_a_models_own(self):
        self.write("other.png", png(CODES[::-1]))
        for path in "square.obj", "square.gltf":
            self.assert_colors(self.albedo(FRONT, color=0.3, shape="mesh", path=path), 0.3)
            self.assert_colors(self.albedo(FRONT, color={"image": "other.png"}, shape="mesh", path=path),
                               LINEAR[::-1])

    def test_an_image_lies_upright_across_flat_faces(self):
        self.write("bare.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n")
        box = {"shape": "box", "size": [2, 2, 2]}
        sides = [(facing(position, 2), box) for position in ([0, 0, 5], [5, 0, 0], [0, 0, -5], [-5, 0, 0])]
        for camera, body in [*sides, (ABOVE, box), (ABOVE, {"shape": "plane", "size": [2, 2]}),
                             (FRONT, {"shape": "mesh", "path": "bare.obj"})]:
            with self.subTest(camera=camera["position"], **body):
                self.assert_colors(self.albedo(camera, color={"image": "codes.png"}, **body), LINEAR)

    def test_a_mesh_without_uvs_is_covered_as_a_box_is(self):
        self.write("cube.obj", obj(cube_faces(1)))
        view = {"camera": {"type": "equirect", "position": [0.1, 0.2, 0.3]}, "pixels": (32, 16),
                "color": {"image": "codes.png"}}
        self.assert_colors(self.albedo(shape="mesh", path="cube.obj", **view),
                           self.albedo(shape="box", size=[2, 2, 2], **view))

    def test_an_image_lies_upright_across_round_shapes(self):
        # Red grows to the right and green downward, so a colour names its place in the image.
        down, across = np.float32(np.mgrid[:64, :64] + 0.5) / 64
        self.write("places.exr", exr({"R": across, "G": down, "B": 0 * down}))

        def around(x, z):
            return 0.5 + np.arctan2(x, z) / (2 * np.pi)

        for shape, camera, place in [
                ("sphere", facing([0, 0, 5], 1.2), lambda x, y, z: (around(x, z), np.arccos(y) / np.pi)),
                ("cylinder", facing([0, 0, 5], 0.9), lambda x, y, z: (around(x, z), 0.5 - y)),
                ("disk", {**ABOVE, "height": 1.2}, lambda x, y, z: ((x + 1) / 2, (z + 1) / 2))]:
            with self.subTest(shape):
                albedo, position = self.render("albedo", "position", camera=camera, objects={
                    "body": {"shape": shape, "material": {"color": {"image": "places.exr"}}}})
                self.assert_colors(albedo[..., :2], np.stack(place(*np.moveaxis(position, -1, 0)), axis=-1))

    def test_exr_is_linear_and_png_is_decoded_before_it_is_filtered(self):
        self.write("codes.exr", exr({name: np.float32(CODES[..., i] / 255) for i, name in enumerate("RGB")}))
        plane = {"shape": "plane", "size": [2, 2]}
        self.assert_colors(self.albedo(ABOVE, color={"image": "codes.exr"}, **plane), CODES / 255)
        self.assert_colors(self.albedo(ABOVE, (2, 2), color={"image": "codes.png"}, **plane),
                           LINEAR.reshape(2, 2, 2, 2, 3).mean(axis=(1, 3)))

    def test_an_exr_is_taken_over_its_display_window(self):
        data = np.float32([[1, 2, 3], [4, 5, 6]]) / 8
        self.write("cropped.exr", exr({"Y": data}, display=(1, -1, 4, 2)))
        expected = np.pad(data[:, 1:], [(1, 1), (0, 2)])[..., None]
        bakes = {"map": {"type": "file", "path": "cropped.exr", "bounds": {"min": [-1, -1], "max": [1, 1]}}}
        for color in {"image": "cropped.exr"}, {"bake": "map"}:
            with self.subTest(color):
                self.assert_colors(self.albedo(ABOVE, color=color, bakes=bakes, shape="plane", size=[2, 2]),
                                   expected)

    def test_repeat_tiles_the_image(self):
        for camera, body in [(ABOVE, {"shape": "plane", "size": [2, 2]}),
                             (FRONT, {"shape": "mesh", "path": "square.obj"})]:
            found = self.albedo(camera, (12, 12), color={"image": "codes.png", "repeat": 3}, **body)
            self.assert_colors(found, np.tile(LINEAR, (3, 3, 1)))

    def test_a_bake_is_looked_up_in_the_world_or_on_the_object(self):
        bakes = {"map": {"type": "file", "path": self.write("grey.png", png(CODES[..., :1])),
                         "bounds": {"min": [-1, -1], "max": [1, 1]}}}
        grey = CODES[..., :1] / 255
        for space, expected in ("world", grey), ("object", np.rot90(grey)):
            color = {"bake": "map", "ramp": {0: [1, 0, 0], 1: [0, 0, 1]}, "space": space}
            found = self.albedo(ABOVE, color=color, bakes=bakes, shape="plane", rotation=[0, 90, 0])
            self.assert_colors(found, [1, 0, 0] + expected * [-1, 0, 1])
