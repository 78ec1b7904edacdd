"""`init MODEL` and `info MODEL`."""

import numpy as np
import yaml

from support.gltf import ModelTest
from support.meshes import cube_faces, obj


class ModelCommandsTest(ModelTest):
    def write_shot(self, name, times):
        lamp = self.gltf.light({"type": "point", "intensity": 683}, name="Lamp", translation=[0, 0, 1])
        self.gltf.node(name="Wall: \"east\"", mesh=self.gltf.mesh(material={"name": "Brick"}),
                       children=[lamp],
                       translation=[0, 0, -1])
        camera = self.gltf.camera(10, aspect=2, name="Eye")
        self.gltf.animation(camera, "translation", times, [[0, 0, 1], [0, 0, 2]], name="Dolly")
        return self.write(name, self.gltf.binary())

    def test_init_takes_the_camera_the_lights_and_the_frames(self):
        self.run_program("init", self.write_shot("in/$take #1: \"a\".glb", [1 / 30, 3 / 30]), "-o",
                         "out/s.yaml")
        scene = yaml.safe_load(self.read("out/s.yaml"))
        self.assertEqual((scene["frames"], scene["render"]["size"]),
                         ({"range": "1-3", "fps": 30}, [1280, 640]))
        done = self.run_program("render", "out/s.yaml", "--set", "render.size=[1, 1]", "--set",
                                "outputs=[{path: '#.exr', passes: [color, depth]}]")
        self.assertNotIn("warning", done.stderr)
        for frame, depth in (1, 2), (3, 3):
            red, found = self.read_image(f"{frame}.exr", "R,Z")[0, 0]
            self.assertGreater(red, 0.05)
            self.assert_near(found, depth)

    def test_init_starts_at_frame_1_for_an_animation_that_starts_at_0(self):
        scene = yaml.safe_load(self.run_program("init", self.write_shot("shot.glb", [0, 2])).stdout)
        self.assertEqual(scene["frames"], {"range": "1-49", "fps": 24})

    def test_init_frames_a_bare_model_of_any_size_under_a_sky(self):
        for name, size, place in ("tiny", 1e-3, 0), ("vast", 3e4, 5e6):
            self.run_program("init", self.write("box.obj", obj(cube_faces(1) * size + place)), "-o",
                             f"{name}.yaml")
            self.run_program("render", f"{name}.yaml", "--set", "render.size=[32, 18]", "--set",
                             "outputs=[{path: box.exr, passes: [color, id]}]")
            red, is_box = np.moveaxis(self.read_image("box.exr", "R,id"), -1, 0)
            self.assertEqual(is_box[[0, -1]].sum() + is_box[:, [0, -1]].sum(), 0)
            self.assertGreater(is_box.mean(), 0.15)
            self.assertGreater(red[is_box > 0].min(), 0.1)

    def test_info_lists_what_it_holds(self):
        path = self.write_shot("shot.glb", [0.5, 2])
        info = self.run_json("info", path)["files"][0]
        self.assertEqual(info, {
            "path": path, "bounds": {"min": [-1, -1, -1], "max": [1, 1, -1]}, "triangles": 2,
            "nodes": [{"name": 'Wall: "east"', "parent": None}, {"name": "Eye", "parent": None},
                      {"name": "Lamp", "parent": 'Wall: "east"'}],
            "materials": [{"name": "Brick"}], "cameras": [{"name": "Eye", "type": "perspective", "fov": 10}],
            "lights": [{"name": "Lamp", "type": "point", "candelas": 683}],
            "animations": [{"name": "Dolly", "start": 0.5, "end": 2}]})
        self.assertRegex(self.run_program("info", path).stdout, r"animations +Dolly \(start 0.5, end 2\)")

    def test_an_old_or_a_broken_model_is_refused_by_name(self):
        for text, cause in [('{"asset": {"version": "1.0"}}', "glTF 1"),
                            ('{"meshes": {"box": {}}}', "glTF 1"),
                            ('{"asset": ', "not a readable glTF")]:
            for command in "init", "info":
                self.assertRegex(self.run_program(command, self.write("m.gltf", text), code=2).stderr,
                                 "m.gltf.*" + cause)
