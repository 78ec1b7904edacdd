"""glTF files put together piece by piece, and the renders that show them."""

import base64
import json
import struct

import numpy as np

from support.pictures import png
from support.renders import RenderTest, facing

COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
SQUARE = np.float32([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]])
SQUARE_UVS = np.float32([[0, 1], [1, 1], [0, 0], [1, 0]])
FRONT = facing([0, 0, 5], 2)


def linear(codes):
    return np.where(codes <= 10, codes / 255 / 12.92, ((codes / 255 + 0.055) / 1.055) ** 2.4)


def quaternion(axis, degrees):
    return [*(np.array(axis) * np.sin(np.radians(degrees) / 2)), np.cos(np.radians(degrees) / 2)]


class Gltf:
    """Each method adds something, and returns what the file then calls it."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.data = b""

    def add(self, listing, **members):
        self.json.setdefault(listing, []).append(members)
        return len(self.json[listing]) - 1

    def view(self, data):
        offset, self.data = len(self.data), self.data + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(self, values, dtype="float32", **members):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        return self.add("accessors", bufferView=self.view(values.tobytes()), count=len(values),
                        componentType=COMPONENTS[dtype], type=TYPES[values.shape[1]], **members)

    def texture(self, pixels, **sampler):
        """From an array of (y, x, channel)."""
        image = self.add("images", bufferView=self.view(png(np.uint8(pixels))), mimeType="image/png")
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", **sampler))}

    def mesh(self, positions=SQUARE, indices=(0, 1, 2, 2, 1, 3), material=None, targets=(), **attributes):
        """By default, the square from -1 to 1 that faces +z, with a texture upright on it."""
        if positions is SQUARE:
            attributes = {"TEXCOORD_0": SQUARE_UVS, **attributes}
        primitive = {"indices": self.accessor(np.ravel(indices), "uint32"), "attributes": {
            name: self.accessor(values, "uint8" if name.startswith("JOINTS") else "float32")
            for name, values in {"POSITION": positions, **attributes}.items()}}
        if material is not None:
            primitive["material"] = self.add("materials", **material)
        if targets:
            primitive["targets"] = [{"POSITION": self.accessor(offsets)} for offsets in targets]
        return self.add("meshes", primitives=[primitive])

    def node(self, **members):
        return self.add("nodes", **members)

    def light(self, light, **node):
        lights = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})
        lights = lights["KHR_lights_punctual"]["lights"]
        lights.append(light)
        return self.node(extensions={"KHR_lights_punctual": {"light": len(lights) - 1}}, **node)

    def camera(self, degrees=40, aspect=1.0, **node):
        lens = {"yfov": np.radians(degrees), "znear": 0.1, "aspectRatio": aspect}
        return self.node(camera=self.add("cameras", type="perspective", perspective=lens), **node)

    def animation(self, node, path, times, values, interpolation="LINEAR", **members):
        sampler = {"input": self.accessor(times), "output": self.accessor(values),
                   "interpolation": interpolation}
        return self.add("animations", samplers=[sampler], **members,
                        channels=[{"sampler": 0, "target": {"node": node, "path": path}}])

    def whole(self, **buffer):
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        roots = [index for index in range(len(self.json["nodes"])) if index not in children]
        buffers = {"buffers": [{"byteLength": len(self.data), **buffer}]} if self.data else {}
        return json.dumps({"scenes": [{"nodes": roots}], **buffers, **self.json}).encode()

    def text(self):
        return self.whole(uri="data:application/octet-stream;base64," + base64.b64encode(self.data).decode())

    def binary(self):
        text = self.whole()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class ModelTest(RenderTest):
    def setUp(self):
        super().setUp()
        self.gltf = Gltf()

    def model(self, **keys):
        """Saves the file as it is by now, and gives an object for it."""
        return {"shape": "mesh", "path": self.write("model.gltf", self.gltf.text()), **keys}

    def square(self, material=None, **attributes):
        """The same, with a square as the file's only node."""
        self.gltf.json["nodes"] = [{"mesh": self.gltf.mesh(material=material, **attributes)}]
        return self.model()

    def front(self, *passes, of, size=(4, 4), camera=FRONT, **scene):
        return self.render(*passes, size=size, camera=camera, objects={"model": of}, **scene)

    def messages(self, code=0, **scene):
        return self.run_program("check", self.write("scene.yaml", json.dumps(scene)), code=code).stderr

    def assert_near(self, actual, expected, tolerance=1e-5):
        np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), atol=tolerance)
