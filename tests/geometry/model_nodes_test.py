"""A model's nodes, instances, animations, skins, morphs, lights and cameras."""

import json

import numpy as np

from support.gltf import FRONT, SQUARE, ModelTest, quaternion
from support.meshes import ball_faces, obj
from support.program import measures_memory
from support.renders import facing

WHITE = {"color": 1}


class NodesTest(ModelTest):
    def level(self):
        """Squares side by side, from left to right: two walls, of which one has a door, and a rock."""
        mesh = self.gltf.mesh(SQUARE / 4)
        door = self.gltf.node(name="door", mesh=mesh, translation=[0.5, 0, 0])
        self.gltf.node(name="wall.1", mesh=mesh, translation=[-0.75, 0, 0], children=[door])
        self.gltf.node(name="wall.2", mesh=mesh, translation=[0.25, 0, 0])
        self.gltf.node(name="rock [big]", mesh=mesh, translation=[0.75, 0, 0])
        corners = "".join(f"v {x} {y} 0\n" for x in np.arange(5) / 2 - 1 for y in (-0.25, 0.25))
        self.write("level.obj", corners + "o wall.1\nf 1 3 4 2\ng door\nf 3 5 6 4\no wall.2\nf 5 7 8 6\n"
                                          "o rock [big]\nf 7 9 10 8\n")
        return self.model(), {"shape": "mesh", "path": "level.obj"}

    def test_nodes_are_taken_by_glob_with_their_children(self):
        for level in self.level():
            for nodes, shown in (["wall*"], [1, 1, 1, 0]), (["door", "rock [big]"], [0, 1, 0, 1]):
                ids = self.front("id", of={**level, "nodes": nodes}, size=(4, 1),
                                 camera=facing([0, 0, 5], 0.5))
                self.assert_near(ids[0], shown)
            self.assertIn("did you mean 'door'",
                          self.messages(code=2, objects={"a": {**level, "nodes": "dor"}}))

    def test_nodes_serve_bakes_and_their_keys(self):
        for level in self.level():
            self.write("s.yaml", json.dumps({
                "vars": {"part": ""}, "objects": {"part": {**level, "nodes": "$part"}},
                "bakes": {"d": {"type": "distance", "objects": ["part"], "size": [1, 1, 1],
                                "bounds": {"min": [1, -1, -1], "max": [3, 1, 1]}}},
                "outputs": [{"path": "d.npy", "bake": "d"}]}))
            for part, distance in ("wall.2", 1.5), ("door", 2):
                self.run_program("bake", "s.yaml", "-D", f"part={part}", "--cache", "cache")
                self.assert_near(np.load(self.folder / "d.npy"), distance)

    def ball(self, cuts):
        quads = ball_faces(cuts)
        indices = (np.arange(len(quads))[:, None] * 4 + [0, 1, 2, 0, 2, 3]).ravel()
        return self.gltf.mesh(quads.reshape(-1, 3), indices, {"emissiveFactor": [1, 1, 1]})

    def test_instances_stand_as_objects_would(self):
        mesh, places = self.ball(32), [(-2, [1, 0.5, 1], 30), (0, [-0.7, 1, 1], 0), (2, [1, 1, 0.3], 75)]
        self.gltf.node(mesh=mesh)
        one = {"shape": "mesh", "path": self.write("one.glb", self.gltf.binary())}
        self.gltf.json["nodes"] = [{"mesh": mesh, "translation": [x, 0, 0], "scale": scale,
                                    "rotation": quaternion([0, 0, 1], turn)} for x, scale, turn in places]
        floor = {"floor": {"shape": "plane", "position": [0, -1.5, 0]}}
        apart = {f"at{x}": {**one, "position": [x, 0, 0], "scale": scale, "rotation": [0, 0, turn]}
                 for x, scale, turn in places}
        view = {"camera": {"position": [0, 1, 7]}, "render": {"samples": 8}}
        ids, *found = self.render("id", "depth", "normal", "color", objects={"all": self.model(), **floor},
                                  **view)
        expected = self.render("depth", "normal", "color", objects={**apart, **floor}, **view)
        self.assertEqual(set(ids.ravel()), {0, 1, 2})
        self.assert_near(found[0], expected[0], 1e-3)
        self.assert_near(found[1], expected[1], 1e-3)
        self.assertAlmostEqual(found[2][ids == 2].mean() / expected[2][ids == 2].mean(), 1, delta=0.03)

    @measures_memory
    def test_instances_share_their_mesh(self):
        places = self.gltf.accessor(np.random.default_rng(1).uniform(-50, 50, (2000, 3)))
        self.gltf.node(mesh=self.ball(32),
                       extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}})
        self.write("s.yaml", json.dumps({"objects": {"forest": self.model(material=WHITE)},
                                         "render": {"size": [8, 8], "samples": 1}}))
        self.assertEqual(self.run_json("info", "model.gltf")["files"][0]["triangles"], 2000 * 12 * 32 ** 2)
        self.assertLess(self.peak_memory("render", "s.yaml"), 100_000)

    def test_a_model_in_map_coordinates_is_as_at_the_origin(self):
        far = np.array([512345.5, 320, 5432109.25])
        self.gltf.node(mesh=self.ball(4))
        for place in 0 * far, far:
            self.gltf.json["nodes"][0]["translation"] = list(place)
            camera = {"position": list(place + [0, 0, 4]), "look_at": list(place)}
            depths = [self.front("depth", of=model, camera=camera, size=(15, 15)) for model in (
                self.model(), {"shape": "mesh", "path": self.write("ball.obj", obj(ball_faces(4) + place))})]
            if not place.any():
                expected = depths
        self.assert_near(depths, expected, 1e-4)
        self.write("s.yaml", json.dumps({
            "objects": {"ball": {"shape": "mesh", "path": "ball.obj"}},
            "bakes": {"d": {"type": "distance", "objects": ["ball"], "size": [1, 1, 1],
                            "bounds": {"min": list(far + [2, -1, -1]), "max": list(far + [4, 1, 1])}}},
            "outputs": [{"path": "d.npy", "bake": "d"}]}))
        self.run_program("bake", "s.yaml")
        self.assert_near(np.load(self.folder / "d.npy"), 2)


class AnimationTest(ModelTest):
    def at(self, time, kind, model, **scene):
        """At the middle of the picture."""
        found = self.front(kind, of={"animate": True, "time_offset": time, **model}, size=(1, 1), **scene)
        return found[0, 0]

    def height_at(self, time, model):
        return self.at(time, "position", model)[2]

    def test_each_interpolation(self):
        node = self.gltf.node(mesh=self.gltf.mesh())
        cubic = [[0, 0, z] for z in (9, 0, 3, -1, 2, 9)]
        for interpolation, values, middle in [("LINEAR", cubic[1::3], 0.5), ("STEP", cubic[1::3], 0),
                                              ("CUBICSPLINE", cubic, 2 * 5 / 32 + 2 * (3 * 9 + 3) / 64)]:
            self.gltf.animation(node, "translation", [1, 3], values, interpolation, name=interpolation)
            heights = [self.height_at(time, self.model(animate=interpolation)) for time in (0, 1.5, 3, 7)]
            self.assert_near(heights, [0, middle, 2, 2])
        self.assertIn("'STEP', 'CUBICSPLINE'", self.messages(objects={"a": self.model(animate=True)}))
        self.assertIn("no animation 'Jump'", self.messages(code=2, objects={"a": self.model(animate="Jump")}))

    def test_rotations_turn_evenly_the_short_way_and_carry_children(self):
        parent = self.gltf.node(children=[self.gltf.node(mesh=self.gltf.mesh())])
        turns = [quaternion([0, 1, 0], 0), -np.array(quaternion([0, 1, 0], 160))]
        self.gltf.animation(parent, "rotation", [0, 1], turns)
        self.assert_near(self.at(0.25, "normal", self.model()),
                         [np.sin(np.radians(40)), 0, np.cos(np.radians(40))])

    def test_a_node_scaled_to_nothing_is_gone(self):
        self.gltf.animation(self.gltf.node(mesh=self.gltf.mesh()), "scale", [0, 1], [[0, 0, 0], [1, 1, 1]])
        self.assertEqual([self.at(time, "id", self.model()) for time in (0, 0.5)], [0, 1])

    def test_morph_targets_add_by_their_weights(self):
        mesh = self.gltf.mesh(targets=[[[0, 0, 1]] * 4, [[0, 0, -4]] * 4])
        self.gltf.animation(self.gltf.node(mesh=mesh, weights=[0.5, 0.5]), "weights", [0, 1],
                            [0, 0, 1, 0.125])
        self.assert_near(self.height_at(0.5, self.model(animate=False)), -1.5)
        self.assert_near(self.height_at(0.5, self.model()), 0.25)

    def test_a_skin_follows_its_joints_and_not_its_node(self):
        joints = [self.gltf.node(), self.gltf.node(translation=[0, 0, 1])]
        unbind = np.tile(np.eye(4), (2, 1, 1))
        unbind[1, 3, 2] = -1
        skin = self.gltf.add("skins", joints=joints, inverseBindMatrices=self.gltf.accessor(unbind))
        mesh = self.gltf.mesh(JOINTS_0=[[0, 1, 0, 0]] * 4, WEIGHTS_0=[[0.75, 0.25, 0, 0]] * 4)
        self.gltf.node(mesh=mesh, skin=skin, scale=[0.01] * 3, translation=[5, 5, 5])
        self.gltf.animation(joints[1], "translation", [0, 1], [[0, 0, 1], [0, 0, 5]])
        self.assert_near(self.front("depth", of=self.model()), 5)
        self.assert_near(self.height_at(0.5, self.model()), 0.5)
        self.gltf.json["skins"][0]["joints"].pop()
        self.assertIn("no joint 1", self.messages(code=2, objects={"a": self.model()}))

    def test_frames_bakes_and_the_cache_follow_the_animation(self):
        self.gltf.animation(self.gltf.node(mesh=self.gltf.mesh()), "translation", [0, 1],
                            [[0, 0, 0], [0, 0, 2]])
        self.run_program("render", "--cache", "cache", self.write("s.yaml", json.dumps({
            "frames": {"range": "1-3", "fps": 4}, "camera": FRONT, "render": {"size": [1, 1]},
            "objects": {"lift": self.model(animate=True)},
            "bakes": {"d": {"type": "distance", "objects": ["lift"], "size": [1, 1, 1],
                            "bounds": {"min": [-1, -1, 4], "max": [1, 1, 6]}}},
            "outputs": [{"path": "#.npy", "bake": "d"}, {"path": "#.exr", "passes": ["depth"]}]})))
        for frame, distance in (1, 5), (2, 4.5), (3, 4):
            self.assert_near(np.load(self.folder / f"{frame}.npy"), distance)
            self.assert_near(self.read_image(f"{frame}.exr", "Z"), distance)

    def test_a_broken_animation_is_refused(self):
        node = self.gltf.node(mesh=self.gltf.mesh())
        for times, count, cause in ([1, 0], 2, "must rise"), ([0, 1], 3, "needs 6"), ([0, np.nan], 2,
                                                                                      "not finite"):
            self.gltf.json["animations"] = []
            self.gltf.animation(node, "scale", times, np.ones((count, 3)))
            self.assertRegex(self.messages(code=2, objects={"a": self.model()}), "model.gltf.*" + cause)

    def test_lights_come_at_683_lumens_a_watt(self):
        self.gltf.node(mesh=self.gltf.mesh())
        self.gltf.light({"type": "directional", "intensity": 683, "color": [1, 0, 0]},
                        rotation=quaternion([1, 0, 0], 60))
        lamp = self.gltf.light({"type": "point", "intensity": 6830, "color": [0, 1, 0]}, name="lamp")
        self.gltf.animation(lamp, "translation", [0, 1], [[0, 0, 1], [0, 0, 3]])
        self.assert_near(self.at(0.5, "color", self.model(lights=True, material=WHITE)) * np.pi,
                         [0.5, 2.5, 0])
        doubled = self.model(lights=2, material=WHITE, scale=[1, 1, 2])
        self.assert_near(self.at(0, "color", doubled)[1] * np.pi, 5)

    def test_a_spot_has_its_cone(self):
        self.gltf.node(mesh=self.gltf.mesh())
        self.gltf.light({"type": "spot", "intensity": 683,
                         "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.5}},
                        translation=[0, 0, 1])
        color, position = self.front("color", "position", of=self.model(lights=True, material=WHITE),
                                     size=(16, 16))
        angle = np.arctan(np.linalg.norm(position, axis=-1))
        self.assert_near(color[angle < 0.3, 0], np.cos(angle[angle < 0.3]) ** 3 / np.pi)
        self.assert_near(color[angle > 0.5], 0)

    def test_a_camera_is_taken_and_its_keys_overridden(self):
        self.gltf.camera(30, name="wide", translation=[0, 0, 9])
        turned = self.gltf.camera(20, rotation=quaternion([0, 1, 0], 90))
        self.gltf.animation(self.gltf.node(name="crane", children=[turned]), "translation", [0, 1],
                            [[0] * 3, [4, 2, 0]])
        objects = {"shot": self.model(animate=True, time_offset=0.5, position=[0, 1, 0]),
                   "room": {"shape": "box", "size": 30}}
        for taken, typed in [
                ({"from": "shot"}, {"position": [0, 1, 9], "look_at": [0, 1, 0], "fov": 30}),
                ({"from": "shot/crane"}, {"position": [2, 2, 0], "look_at": [0, 2, 0], "fov": 20}),
                ({"from": "shot/wide", "fov": 50, "look_at": [3, 0, 0]},
                 {"position": [0, 1, 9], "look_at": [3, 0, 0], "fov": 50}),
                ({"from": "shot/crane", "position": [0, 0, 5]},
                 {"position": [0, 0, 5], "look_at": [-1, 0, 5], "fov": 20})]:
            self.assert_near(*(self.render("position", camera=camera, objects=objects) for camera in (taken,
                                                                                                      typed)),
                             1e-4)
        for source, cause in ("shot/wid", "did you mean 'wide'"), ("room", "no mesh object named 'room'"):
            self.assertIn(cause, self.messages(code=2, camera={"from": source}, objects=objects))

    def test_what_is_left_out_is_one_warning_that_names_its_key(self):
        self.gltf.node(name="set", mesh=self.gltf.mesh())
        self.gltf.light({"type": "point"})
        self.gltf.animation(self.gltf.camera(), "translation", [0, 1], [[0] * 3, [1] * 3])
        warnings = self.messages(objects={"shot": self.model()}, frames={"range": "1-3"})
        for key in "'lights: true'", "'animate: true'", "'camera: {from: shot}'":
            self.assertEqual(warnings.count(key), 1, warnings)
        for scene in [{"objects": {"shot": self.model(lights=False, animate=False)},
                       "camera": {"from": "shot"}},
                      {"objects": {"shot": self.model(nodes="set", animate=True)}}]:
            self.assertNotIn("warning", self.messages(**scene))
