"""Draco, meshopt and WebP, as their own encoders write them; and OBJ files with small flaws."""

import json
import subprocess

import numpy as np

from support.gltf import SQUARE, ModelTest, linear
from support.meshes import ball_faces, obj
from support.pictures import png
from support.program import PROGRAM


def mesh(path):
    return {"shape": "mesh", "path": path}


class CompressedModelsTest(ModelTest):
    def setUp(self):
        super().setUp()
        self.write("ball.obj", obj(ball_faces(6), smooth=True))

    def tool(self, *command):
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    def assert_is_the_ball(self, model):
        found, expected = (self.front("depth", "normal", of=one, size=(8, 8), camera={"fov": 15})
                           for one in (model, mesh("ball.obj")))
        self.assert_near(found[0], expected[0], 0.005)
        self.assert_near(found[1], expected[1], 0.02)

    def draco(self, data):
        attributes = {name: self.gltf.add("accessors", componentType=5126, count=218, type="VEC3")
                      for name in ["POSITION", "NORMAL"]}
        packed = {"bufferView": self.gltf.view(data), "attributes": {"POSITION": 0, "NORMAL": 1}}
        self.gltf.json["nodes"] = [{"mesh": self.gltf.add("meshes", primitives=[{
            "attributes": attributes, "extensions": {"KHR_draco_mesh_compression": packed},
            "indices": self.gltf.add("accessors", componentType=5125, count=1296, type="SCALAR")}])}]
        self.gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
        return mesh(self.write("ball.glb", self.gltf.binary()))

    def test_draco(self):
        self.tool("draco_encoder", "-i", "ball.obj", "-o", "ball.drc", "-qp", "14", "-qn", "12")
        self.assert_is_the_ball(self.draco(self.read("ball.drc")))
        self.assertRegex(self.messages(code=2, objects={"a": self.draco(self.read("ball.drc")[:99])}),
                         "ball.glb.*Draco.*damaged")

    def test_meshopt(self):
        for name, level in ("ball.glb", "-c"), ("ball.gltf", "-cc"):
            self.tool("gltfpack", "-i", "ball.obj", "-o", name, level)
            self.assertIn(b"EXT_meshopt_compression", self.read(name))
            self.assert_is_the_ball(mesh(name))
        document = json.loads(self.read("ball.gltf"))
        document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteStride"] = 7
        self.write("ball.gltf", json.dumps(document))
        self.assertRegex(self.messages(code=2, objects={"a": mesh("ball.gltf")}),
                         "ball.gltf.*meshopt.*damaged")

    def test_webp(self):
        codes = np.random.default_rng(5).integers(0, 256, (4, 4, 3), dtype=np.uint8)
        self.tool("cwebp", "-lossless", self.write("codes.png", png(codes)), "-o", "codes.webp")
        source = {"EXT_texture_webp": {"source": self.gltf.add("images", uri="codes.webp")}}
        self.gltf.json["extensionsRequired"] = list(source)
        model = self.square({"pbrMetallicRoughness": {
            "baseColorTexture": {"index": self.gltf.add("textures", extensions=source)}}})
        self.assert_near(self.front("albedo", of=model), linear(codes))
        self.write("codes.webp", self.read("codes.webp")[:40])
        self.assertRegex(self.messages(objects={"a": model}), "codes.webp.*damaged")

    def test_the_program_starts_without_their_libraries(self):
        needed = subprocess.run(["readelf", "--dynamic", PROGRAM], capture_output=True, text=True).stdout
        self.assertIn("libembree", needed)
        self.assertNotRegex(needed, "draco|meshopt|webp")


class FlawedObjTest(ModelTest):
    def test_what_no_face_needs_may_be_unreadable(self):
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in SQUARE)
        for flaw, warning in [("vn 1.#QNAN 0 0", "normals"), ("vn 0 1", "normals"), ("vt 0 -1.#IND", "UVs"),
                              ("v 1 2 x", "vertices"), ("l 1 2", "lines")]:
            with self.subTest(flaw):
                model = mesh(self.write("m.obj", f"{corners}{flaw}\nf 1/1/1 2/1/1 4/1/1 3/1/1\n"))
                self.assert_near(self.front("normal", of=model), [0, 0, 1])
                self.assertIn(warning, self.messages(objects={"a": model}))
        self.write("m.obj", f"{corners}v 1 2 x\nf 1 2 5\n")
        self.assertIn("m.obj:5: 'x' is not a number", self.messages(code=2, objects={"a": mesh("m.obj")}))
