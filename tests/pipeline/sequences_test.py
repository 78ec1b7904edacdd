"""Input paths with the frame's number in them."""

import json

import numpy as np

from support.gltf import FRONT, ModelTest
from support.pictures import exr


class SequencesTest(ModelTest):
    def write_frame(self, frame, value):
        np.save(self.folder / f"smoke_{frame:04}.npy", np.full((2, 2), value, np.float32))
        self.write(f"plate.{frame:02}.exr", exr({"Y": np.float32([[value]])}))
        self.write(f"wall{frame}.obj", f"v -9 -9 {value}\nv 9 -9 {value}\nv 0 9 {value}\nf 1 2 3")

    def setUp(self):
        super().setUp()
        for frame in 7, 8, 9:
            self.write_frame(frame, frame / 16)
        self.write("s.yaml", json.dumps({
            "frames": {"range": "7-9"}, "camera": FRONT, "render": {"size": [1, 1]},
            "bakes": {"smoke": {"type": "file", "path": "smoke_####.npy"}},
            "objects": {"wall": {"shape": "mesh", "path": "wall#.obj",
                                 "material": {"type": "emissive", "color": {"image": "plate.%02d.exr"}}}},
            "outputs": [{"path": "out/#.npy", "bake": "smoke"},
                        {"path": "out/#.exr", "passes": ["color", "depth"]}]}))

    def assert_frame(self, frame, value):
        self.assert_near(np.load(self.folder / f"out/{frame}.npy"), value)
        self.assert_near(self.read_image(f"out/{frame}.exr", "R,Z"), [value, 5 - value])

    def test_volumes_pictures_and_models_follow_the_frame(self):
        self.run_program("render", "s.yaml", "--cache", "cache", "--depfile", "s.d")
        for frame in 7, 8, 9:
            self.assert_frame(frame, frame / 16)
            for name in f"smoke_{frame:04}.npy", f"plate.{frame:02}.exr", f"wall{frame}.obj":
                self.assertIn(name, self.read("s.d").decode())
        self.write_frame(8, 2)
        self.run_program("render", "s.yaml", "--cache", "cache")
        self.assert_frame(8, 2)

    def test_a_missing_frame_is_reported_before_any_work(self):
        for name in "smoke_0009.npy", "plate.09.exr", "wall9.obj":
            (self.folder / name).unlink()
            self.assertIn(name, self.run_program("render", "s.yaml", code=2).stderr)
            self.assertFalse((self.folder / "out").exists())
            self.write_frame(9, 0)

    def test_a_run_needs_only_its_own_frames(self):
        (self.folder / "wall7.obj").unlink()
        self.run_program("render", "s.yaml", "--frames", "9")
        self.assert_frame(9, 9 / 16)

    def test_a_file_that_really_has_the_name_wins_and_so_does_the_scenes_folder(self):
        np.save(self.folder / "smoke_####.npy", np.full((2, 2), 3, np.float32))
        self.run_program("bake", "s.yaml")
        self.assert_near(np.load(self.folder / "out/8.npy"), 3)
        self.write("take #2/sky1.exr", exr({"Y": np.float32([[1]])}))
        self.run_program("check",
                         self.write("take #2/s.yaml", "environment: {type: image, path: 'sky#.exr'}"))

    def test_only_a_few_frames_are_held_at_once(self):
        for frame in range(1, 41):
            np.save(self.folder / f"big{frame}.npy", np.full((64, 64, 64), frame, np.float32))
        self.run_program("bake", "--max-memory", "16M", self.write("s.yaml", """
            frames: {range: 1-40}
            bakes:
              big: {type: file, path: "big#.npy"}
              small: {type: math, expr: big, size: [1, 1, 1]}
            outputs: [{path: "small#.npy", bake: small}]
            """))
        self.assert_near(np.load(self.folder / "small40.npy"), 40)
