"""Smooth normals, glass meshes, ties, sprites and warnings, as a user meets them."""

import json

import numpy as np

from support.meshes import ball_faces, obj
from support.program import measures_memory
from support.renders import RenderTest, facing

BALL = {"shape": "mesh", "path": "ball.obj"}


class ShadingTest(RenderTest):
    def test_a_coarse_smooth_ball_is_lit_by_its_shading_normal(self):
        self.write("ball.obj", obj(ball_faces(3), smooth=True))
        toward = np.array([0.9, 0.35, 0.25]) / np.linalg.norm([0.9, 0.35, 0.25])
        color, normal = self.render(
            "color", "normal", size=(128, 128), render={"bounces": 0}, camera=facing((0, 0, 5), 2.2),
            lights={"sun": {"type": "sun", "direction": list(-toward), "intensity": np.pi}},
            objects={"ball": {**BALL, "material": {"color": 1}}})
        error = color[..., 0] - np.maximum(normal @ toward, 0)
        self.assertLess(error.max(), 1e-5)
        self.assertGreater(error.min(), -0.03)

    def test_glass_is_the_same_whichever_way_it_is_wound(self):
        pictures = []
        for faces in (ball_faces(2), ball_faces(2)[:, [0, 3, 2, 1]]):
            self.write("ball.obj", obj(faces))
            pictures.append(self.render(
                "color", render={"samples": 16}, objects={"ball": {**BALL, "material": {"type": "glass"}}},
                environment={"type": "gradient", "zenith": 2, "horizon": 0.5, "ground": 0}))
        self.assertLess(abs(pictures[0] - pictures[1]).mean(), 2e-3)

    def test_of_surfaces_in_one_plane_the_smallest_flat_one_shows(self):
        objects = {"floor": {"shape": "plane"}, "rug": {"shape": "plane", "size": [3, 3]},
                   "disk": {"shape": "disk", "radius": 0.5}}
        for names in (list(objects), list(objects)[::-1]):
            ids, position = self.render("id", "position", camera={"position": [1, 4, 3]},
                                        objects={name: objects[name] for name in names})
            x, z = position[..., 0], position[..., 2]
            expected = np.where(np.hypot(x, z) < 0.5, "disk",
                                np.where(np.maximum(abs(x), abs(z)) < 1.5, "rug", "floor"))
            np.testing.assert_array_equal(np.array(names)[ids.astype(int) - 1], expected)


class SpriteTest(RenderTest):
    def png(self, channels, *options, **scene):
        scene = {"camera": {"position": [0, 0, 4]}, "outputs": [{"path": "out.png"}],
                 "render": {"size": [64, 64], "samples": 4, "transparent": "A" in channels}, **scene}
        self.run_program("render", self.write("scene.yaml", json.dumps(scene)), *options)
        return self.read_image("out.png", channels) * 255

    def test_a_thin_flame_over_black_looks_as_in_an_opaque_picture(self):
        fog = {"volumes": {"flame": {"density": 0.02, "albedo": 0, "emission": [25, 8, 1], "edge_fade": 0.5}}}
        sprite, opaque = self.png("R,G,B,A", fog=fog), self.png("R,G,B", fog=fog)
        self.assertGreater(opaque.max(), 200)
        np.testing.assert_allclose(sprite[..., :3] * sprite[..., 3:] / 255, opaque, atol=1.5)

    def test_colour_bleeds_eight_pixels_under_alpha_0_in_a_crop_too(self):
        objects = {"ball": {"shape": "sphere", "radius": 0.7, "material": {"type": "emissive", "color": 0.7}}}
        sprite = self.png("R,G,B,A", objects=objects)
        pixels = np.indices((64, 64)).reshape(2, -1).T
        shown = np.argwhere(sprite[..., 3] > 0)
        distance = np.linalg.norm(pixels[:, None] - shown, axis=-1).min(axis=1).reshape(64, 64)
        np.testing.assert_array_equal(sprite[..., 0], np.where(distance <= 8, sprite[32, 32, 0], 0))
        np.testing.assert_array_equal(self.png("R,G,B,A", "--crop", "3,20,13,30", objects=objects),
                                      sprite[20:50, 3:16])
        self.assertGreater(sprite[20:50, 3:16, 0].max(), 0)


class WarningTest(RenderTest):
    def warnings(self, scene, *settings):
        self.write("scene.yaml", f"render: {{size: [4, 4]}}\noutputs: [{{path: out.exr}}]\n{scene}")
        return self.run_program("render", "scene.yaml", *[f"--set={one}" for one in settings]).stderr

    def test_a_lamp_at_the_eye_in_fog(self):
        scene = "camera: {}\nfog: {density: 0.02}\nlights: {l: {type: point, position: [0, 0, 5]}}"
        self.assertRegex(self.warnings(scene), r"scene.yaml:5.*warning.*'radius'")
        for cure in ("lights.l.radius=0.1", "fog.density=0", "lights.l.position=[0.2, 0, 5]"):
            self.assertNotIn("warning", self.warnings(scene, cure))

    def test_an_object_past_the_end_of_all_rays(self):
        scene = ("camera: {position: [0, 0, 15000]}\n"
                 "objects: {floor: {shape: plane}, b: {shape: box, size: 6000}}")
        for camera in ("camera.type=perspective", "camera.type=orthographic"):
            self.assertRegex(self.warnings(scene, camera), r"warning.*'b'.*'render.max_distance'")
            self.assertNotIn("warning", self.warnings(scene, camera, "render.max_distance=13000"))


@measures_memory
class MemoryTest(RenderTest):
    def test_full_hd_with_fog_takes_under_200_mb(self):
        self.write("scene.yaml", """
            camera: {}
            render: {size: [1920, 1080], samples: 1}
            lights: {sun: {type: sun, direction: [1, -1, 0]}}
            fog: {density: 0.01}
            outputs: [{path: out.exr}, {path: out.png}]""")
        self.assertLess(self.peak_memory("render", "scene.yaml"), 200e3)

    def test_a_million_triangles_take_under_500_mb(self):
        side = 709
        x, z = np.indices((side, side)).reshape(2, -1)
        first = (x * side + z + 1)[(x < side - 1) & (z < side - 1)]
        self.write("land.obj", "".join([*map("v {} {} {}\n".format, x, x * z % 7, z),
                                        *(f"f {i} {i + 1} {i + side + 1} {i + side}\n"
                                          for i in first.tolist())]))
        self.write("scene.yaml", """
            camera: {position: [0, 300, 0], look_at: [300, 0, 300]}
            render: {size: [64, 64], samples: 1}
            objects: {land: {shape: mesh, path: land.obj}}
            outputs: [{path: out.exr}]""")
        self.assertLess(self.peak_memory("render", "scene.yaml"), 500e3)
