"""Rays and shadows through surfaces that have alpha, and holdouts."""

import json

import numpy as np

from support.gltf import FRONT, SQUARE, ModelTest
from support.pictures import png
from support.renders import facing

ALPHAS = np.random.default_rng(3).integers(0, 256, (4, 4), dtype=np.uint8)
LEAF = np.dstack([np.full((4, 4, 3), 255, np.uint8), ALPHAS])
SUN = {"sun": {"type": "sun", "direction": [0, 0, -1], "intensity": np.pi}}
BLACK = {"color": 0}


def sheet(z, material, size=2, **keys):
    return {"shape": "plane", "size": size, "rotation": [90, 0, 0], "position": [0, 0, z],
            "material": material, **keys}


class AlphaTest(ModelTest):
    def leaves(self):
        """The same cut-out, in each way that there is to give it."""
        self.write("leaf.png", png(LEAF))
        self.write("grey.png", png(ALPHAS[..., None]))
        yield self.square({"alphaMode": "MASK", "alphaCutoff": 0.4,
                           "pbrMetallicRoughness": {"baseColorTexture": self.gltf.texture(LEAF)}})
        for image in "leaf.png", "grey.png":
            yield sheet(0, {"alpha": {"image": image}, "alpha_cutoff": 0.4})

    def shadow_of(self, **objects):
        """On a white wall behind them, in one sample."""
        hidden = {name: {**one, "visible": False} for name, one in objects.items()}
        return self.render("color", size=(4, 4), camera=FRONT, lights=SUN,
                           objects={**hidden, "wall": sheet(-3, {"color": 1})})[..., 0]

    def seen_through(self, objects, camera=FRONT, **scene):
        """The share of a white sky that shows through black things."""
        return self.render("color", camera=camera, objects=objects, environment={"color": 1},
                           render={"samples": 32, "bounces": 0, "max_distance": 1e6}, **scene).mean()

    def test_a_mask_cuts_rays_and_shadows(self):
        is_solid = ALPHAS >= 0.4 * 255
        for leaf in self.leaves():
            with self.subTest(leaf):
                ids = self.render("id", size=(4, 4), camera=FRONT,
                                  objects={"leaf": leaf, "wall": sheet(-1, {})})
                self.assert_near(ids, np.where(is_solid, 1, 2))
                self.assert_near(self.shadow_of(leaf=leaf), ~is_solid)

    def test_an_opaque_material_ignores_its_alpha(self):
        leaf = self.square({"pbrMetallicRoughness": {"baseColorTexture": self.gltf.texture(LEAF)}})
        self.assert_near(self.shadow_of(leaf=leaf), 0)

    def test_blended_shadows_are_the_product_of_what_each_surface_passes(self):
        # The pixels on a diagonal look right through the edge between the square's two triangles.
        leaf = self.square({"alphaMode": "BLEND", "pbrMetallicRoughness": {
            "baseColorFactor": [1, 1, 1, 0.8], "baseColorTexture": self.gltf.texture(LEAF)}},
            COLOR_0=[[1, 1, 1, 0.5]] * 4)
        ball = {"shape": "sphere", "radius": 1.5, "position": [0, 0, 2], "material": {"alpha": 0.25}}
        self.assert_near(self.shadow_of(leaf=leaf, ball=ball), (1 - 0.4 * ALPHAS / 255) * 0.75 ** 2)

    def test_mtl_has_dissolve(self):
        self.write("grey.png", png(ALPHAS[..., None]))
        self.write("m.obj", "mtllib m.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4")
        for statements, alpha in ("d 0.5\nmap_d grey.png", ALPHAS / 510), ("Tr 0.25", 0.75), ("Tr 1", 1):
            self.write("m.mtl", "newmtl a\n" + statements)
            self.assert_near(self.shadow_of(leaf={"shape": "mesh", "path": "m.obj"}), 1 - alpha)

    def test_a_hole_shows_a_surface_in_the_same_plane(self):
        self.gltf.node(mesh=self.gltf.mesh(material={
            "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": self.gltf.texture(LEAF)}}))
        self.gltf.node(mesh=self.gltf.mesh(material={"pbrMetallicRoughness": {"baseColorFactor": [0.5] * 4}}))
        self.assert_near(self.front("albedo", of=self.model())[..., 0], np.where(ALPHAS >= 128, 1, 0.5))

    def test_rays_pass_each_blended_layer_by_its_own_chance(self):
        for z in range(5):
            self.gltf.node(mesh=self.gltf.mesh(SQUARE * 2 - [0, 0, z]))
        veils = self.model(material={**BLACK, "alpha": 0.2})
        self.assertAlmostEqual(self.seen_through({"veils": veils}), 0.8 ** 5, delta=0.01)
        ball = {"shape": "sphere", "radius": 2, "material": {**BLACK, "alpha": 0.5}}
        self.assertAlmostEqual(self.seen_through({"ball": ball}), 0.25, delta=0.01)

    def test_a_bent_ray_and_a_long_one_have_one_chance_too(self):
        veil = {"veil": sheet(0, {**BLACK, "alpha": 0.5}, size=99)}
        lens = {"lens": {"type": "luneburg", "radius": 3}}
        self.assertAlmostEqual(self.seen_through(veil, fields=lens), 0.5, delta=0.01)
        self.assertAlmostEqual(self.seen_through(veil, camera=facing([0, 0, 5e4], 2)), 0.5, delta=0.01)

    def test_fog_under_a_veil_gets_the_light_that_passes(self):
        def inscatter(objects):
            return self.render("color", size=(16, 16), camera={}, objects=objects, render={"samples": 4},
                               fog={"density": 0.05},
                               lights={"sun": {"type": "sun", "direction": [0, -1, 0]}})

        veil = {"shape": "plane", "position": [0, 20, 0], "visible": False, "material": {"alpha": 0.75}}
        self.assertAlmostEqual(inscatter({"veil": veil})[8:].mean() / inscatter({})[8:].mean(), 0.25,
                               delta=0.02)

    def test_trace_passes_holes(self):
        leaf = sheet(0, {"alpha": {"bake": "holes"}, "alpha_cutoff": 0.5})
        bakes = {"holes": {"type": "math", "expr": "step(0, p.x)", "size": [8, 8, 8],
                           "bounds": {"min": [-1] * 3, "max": [1] * 3}}}
        self.write("scene.yaml",
                   json.dumps({"objects": {"leaf": leaf, "wall": sheet(-1, {})}, "bakes": bakes}))
        for x, name in (0.5, "leaf"), (-0.5, "wall"):
            ray = self.run_json("trace", "scene.yaml", "--from", f"{x},0,5", "--direction", "0,0,-1")
            self.assertEqual(ray["object"], name)

    def test_a_thicket_has_the_same_bits_everywhere(self):
        random = np.random.default_rng(4)
        for mode in "MASK", "BLEND":
            corners = (random.uniform(-1, 1, (200, 1, 3)) + random.uniform(-0.4, 0.4,
                                                                           (200, 3, 3))).reshape(-1, 3)
            material = {"alphaMode": mode, "normalTexture": self.gltf.texture(LEAF[..., 1:]),
                        "pbrMetallicRoughness": {"baseColorTexture": self.gltf.texture(LEAF),
                                                 "metallicFactor": 0.3},
                        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.3}}}
            self.gltf.node(mesh=self.gltf.mesh(corners, range(600), material,
                                               TEXCOORD_0=random.random((600, 2))))
        scene = {"camera": {}, "lights": SUN, "environment": {"color": 0.3}, "render": {"samples": 4},
                 "objects": {"bush": self.model(), "twin": self.model(rotation=[0, 50, 0]),
                             "wall": sheet(-2, {}, 9)}}
        first = self.render("color", options=["-j", 1], **scene)
        for simd in self.instruction_sets():
            np.testing.assert_array_equal(self.render("color", options=["--simd", simd, "-j", 3], **scene),
                                          first)


class HoldoutTest(ModelTest):
    def test_it_leaves_a_hole_under_the_fog_before_it(self):
        fog = {"density": 0.1, "ambient": 1, "albedo": 1}
        self.front("color", of=sheet(0, {"type": "emissive"}, holdout=True), fog=fog)
        self.assert_near(self.read_image("out.exr", "R,A"), 1 - np.exp(-0.5), 1e-4)

    def test_it_still_shades_and_reflects(self):
        card = sheet(6, {"type": "emissive", "color": 0.5}, holdout=True)
        for wall, expected in ({"color": 1}, 0), ({"type": "pbr", "color": 1, "metallic": 1, "roughness": 0},
                                                  0.5):
            self.render("color", camera=FRONT, lights=SUN, render={"bounces": 0},
                        objects={"card": card, "wall": sheet(0, wall)})
            self.assert_near(self.read_image("out.exr", "R,A"), [expected, 1])

    def test_a_png_gets_alpha_from_it(self):
        card = {**sheet(0, {}, holdout=True), "position": [1, 0, 0]}
        self.run_program("render", self.write("s.yaml", json.dumps({
            "camera": FRONT, "render": {"size": [2, 2]}, "environment": {"color": 1},
            "objects": {"card": card}})))
        self.assert_near(self.read_image("s.png", "A")[..., 0], [1, 0])
