"""The materials of glTF and MTL files, and the maps that a scene's own materials take."""

import base64

import numpy as np

from support.gltf import SQUARE, SQUARE_UVS, ModelTest, linear
from support.pictures import png
from support.renders import facing

CODES = np.random.default_rng(2).integers(0, 256, (4, 4, 3), dtype=np.uint8)
SUN = {"sun": {"type": "sun", "direction": [-0.3, -0.2, -1]}}
SQUARE_OBJ = ("mtllib square.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
              "usemtl paint\nf 1/1 2/2 3/3 4/4\n")
TILTED = np.uint8([[[200, 90, 230]]])


def unit(vector):
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def tilt(strength=1):
    return unit((TILTED[0, 0] / 255 * 2 - 1) * [strength, strength, 1])


def pbr(**members):
    return {"pbrMetallicRoughness": members}


def sheet(**material):
    return {"shape": "plane", "size": [2, 2], "rotation": [90, 0, 0], "material": material}


class ModelMaterialsTest(ModelTest):
    def obj(self, statements):
        self.write("square.mtl", "newmtl paint\n" + statements)
        return {"shape": "mesh", "path": self.write("square.obj", SQUARE_OBJ)}

    def lit(self, model):
        return self.front("color", of=model, lights=SUN)

    def test_an_emissive_map_glows_pixel_by_pixel(self):
        self.write("codes.png", png(CODES))
        gltf = self.square({"emissiveFactor": [1, 0.5, 1], "emissiveTexture": self.gltf.texture(CODES),
                            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}})
        for model in gltf, self.obj("Ke 2 1 2\nmap_Ke codes.png"):
            self.assert_near(self.front("color", of=model), linear(CODES) * [2, 1, 2])
        self.assert_near(self.front("color", of=self.obj("map_Ke codes.png")), linear(CODES))

    def test_metal_and_roughness_maps_act_as_their_numbers_would(self):
        codes = np.uint8([[[0, 102, 255], [0, 204, 51]]])
        self.write("both.png", png(codes))
        packed = self.gltf.texture(codes, magFilter=9728)
        found = self.lit(self.square(pbr(baseColorFactor=[0.9, 0.5, 0.1, 1], roughnessFactor=0.75,
                                         metallicRoughnessTexture=packed)))
        for columns, metallic, roughness in (slice(0, 2), 1, 0.3), (slice(2, 4), 0.2, 0.6):
            plain = self.lit(sheet(type="pbr", color=[0.9, 0.5, 0.1], metallic=metallic, roughness=roughness))
            self.assert_near(found[:, columns], plain[:, columns])

        metallic, roughness = ({"image": "both.png", "filter": "nearest", "channel": name} for name in "bg")
        own = self.lit(sheet(type="pbr", color=0.5, metallic=metallic, roughness=roughness))
        mtl = self.lit(self.obj("Kd 0.5\nmap_Pm -clamp on -imfchan b both.png\n"
                                "map_Pr -clamp on -imfchan g both.png"))
        plain = self.lit(sheet(type="pbr", color=0.5, metallic=0.2, roughness=0.8))
        self.assert_near([own[:, 3], mtl[:, 3]], plain[:, 3])

    def test_a_missing_map_gives_no_glow_and_no_metal(self):
        gone = {"index": self.gltf.add("textures", source=self.gltf.add("images", uri="gone.png"))}
        glowing = self.square({"emissiveFactor": [1, 1, 1], "emissiveTexture": gone})
        self.assert_near(self.front("color", of=glowing), 0)
        self.assert_near(self.front("color", of=self.obj("Ke 1 1 1\nmap_Ke gone.png")), 0)
        self.assert_near(self.lit(self.square(pbr(metallicRoughnessTexture=gone))),
                         self.lit(sheet(type="pbr", color=1, roughness=1)))

    def test_a_normal_map_has_red_right_and_green_up(self):
        self.write("tilt.png", png(TILTED))
        normal_map = {"normalTexture": {**self.gltf.texture(TILTED), "scale": 0.5}}
        own = {"normal": {"image": "tilt.png", "strength": 0.5}}
        for model in [self.square(normal_map), self.obj("map_Bump -bm 0.5 tilt.png"), sheet(**own),
                      {"shape": "box", "size": 2, "material": own}]:
            with self.subTest(model):
                self.assert_near(self.front("normal", of=model), tilt(0.5))
        self.assert_near(self.front("normal", of={"shape": "sphere", "material": own}, size=(1, 1)),
                         tilt(0.5))
        self.assert_near(self.lit(sheet(color=1, **own)), tilt(0.5) @ unit(np.array([0.3, 0.2, 1])) / np.pi)

    def test_a_normal_map_follows_mirrored_uvs_mirrored_objects_and_given_tangents(self):
        material = {"normalTexture": self.gltf.texture(TILTED)}
        x, y, z = tilt()
        self.assert_near(self.front("normal", of=self.square(material, TEXCOORD_0=SQUARE_UVS * [-1, 1])),
                         [-x, y, z])
        self.assert_near(self.front("normal", of={**self.square(material), "scale": [1, -1, 1]}), [x, -y, z])
        turned = self.square(material, NORMAL=[[0, 0, 1]] * 4, TANGENT=[[0, 1, 0, 1]] * 4)
        self.assert_near(self.front("normal", of=turned), [-y, x, z])

    def test_a_grey_bump_map_is_no_normal_map(self):
        self.write("heights.png", png(CODES[..., :1]))
        self.assert_near(self.front("normal", of=self.obj("bump heights.png")), [0, 0, 1])
        self.assertIn("height map", self.messages(objects={"a": self.obj("bump heights.png")}))

    def test_vertex_colours_multiply_the_base_colour(self):
        colors = np.column_stack([SQUARE[:, :2] / 2 + 0.5, [1] * 4])
        for material, factor in (pbr(baseColorFactor=[1, 0.5, 0.25, 1]), [1, 0.5, 0.25]), (None, 1):
            albedo, position = self.front("albedo", "position", of=self.square(material, COLOR_0=colors))
            self.assert_near(albedo, (position * 0.5 + [0.5, 0.5, 1]) * factor)
        path = self.write("m.obj", "v -9 -9 0 1 0.2 0\nv 9 -9 0 1 0.2 0\nv 0 9 0 1 0.2 0\nf 1 2 3")
        self.assert_near(self.front("albedo", of={"shape": "mesh", "path": path}),
                         linear(np.array([255, 51, 0])))

    def test_each_map_has_its_own_uvs_and_transform(self):
        texture = self.gltf.texture(CODES)
        slid = {**texture, "extensions": {"KHR_texture_transform": {"offset": [0.25, 0]}}}
        material = {**pbr(baseColorTexture=slid), "emissiveFactor": [1, 1, 1],
                    "emissiveTexture": {**texture, "texCoord": 1}}
        albedo, color = self.front("albedo", "color", of=self.square(material, TEXCOORD_1=1 - SQUARE_UVS))
        self.assert_near(albedo, np.roll(linear(CODES), -1, axis=1))
        self.assert_near(color, linear(CODES)[::-1, ::-1])

    def test_a_nearest_sampler_keeps_pixels_square(self):
        model = self.square(pbr(baseColorTexture=self.gltf.texture(CODES, magFilter=9728)))
        self.assert_near(self.front("albedo", of=model, size=(12, 12)),
                         linear(CODES).repeat(3, axis=0).repeat(3, axis=1))

    def test_a_data_uri_may_have_any_media_type_and_is_never_printed(self):
        def painted(data):
            image = self.gltf.add("images", uri="data:image/x-odd;base64," + base64.b64encode(data).decode())
            return self.square(pbr(baseColorTexture={"index": self.gltf.add("textures", source=image)}))

        self.assert_near(self.front("albedo", of=painted(png(CODES))), linear(CODES))
        warning = self.messages(objects={"a": painted(bytes(999))})
        self.assertIn("left out", warning)
        self.assertNotIn("AAAA", warning)

    def test_unlit_shows_its_colour_whatever_the_light(self):
        unlit = {"extensions": {"KHR_materials_unlit": {}}}
        textured = pbr(baseColorFactor=[0.5, 1, 1, 1], baseColorTexture=self.gltf.texture(CODES))
        self.assert_near(self.lit(self.square({**unlit, **textured})), linear(CODES) * [0.5, 1, 1])
        plain = self.square({**unlit, **pbr(baseColorFactor=[0, 0.4, 1, 1])}, COLOR_0=[[1, 0.5, 0.5]] * 4)
        self.assert_near(self.lit(plain), [0, 0.2, 0.5])

    def test_a_glossy_mirror_casts_a_caustic(self):
        def lit_by(mirror):
            card = {"shape": "plane", "size": 0.1, "rotation": [90, 0, 0], "position": [0.5, 0, 0.5]}
            return self.render("color", size=(2, 2), render={"caustics": True, "bounces": 0},
                               camera={"position": [0.5, 0, 0.1], "look_at": [0.5, 0, 1], "fov": 1},
                               lights={"sun": {"type": "sun", "direction": [1, 0, -1]}},
                               objects={"mirror": mirror, "card": {**card, "material": {"color": 1}}})

        glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1]}}
        self.assert_near(lit_by(self.square({"extensions": glossy})), np.sqrt(0.5) / np.pi, 0.005)

    def test_its_own_glass_hides_no_beam_beside_it(self):
        def glow(pane):
            laser = {"type": "beam", "position": [0, -0.9, -0.55], "direction": [0, 1, 0], "radius": 0.5}
            return self.render("color", size=(8, 1), render={"bounces": 0, "photons": 4096},
                               camera={"type": "orthographic", "position": [3, 0, 0.005],
                                       "look_at": [0, 0, 0.005], "height": 1e-3},
                               fog={"density": 0.1}, lights={"laser": laser}, objects={"pane": pane})

        own = self.square({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
                           "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})
        self.assertGreater(glow(own).min(), 0)
        self.assert_near(glow(own), glow({**own, "material": {"type": "glass"}}))

    def test_specular_glossiness_becomes_metal_or_plastic(self):
        def glossy(**members):
            return self.lit(self.square({"extensions": {"KHR_materials_pbrSpecularGlossiness": members}}))

        copper = np.uint8([[[250, 208, 192, 153]]])
        self.assert_near(glossy(diffuseFactor=[0, 0, 0, 1],
                                specularGlossinessTexture=self.gltf.texture(copper)),
                         self.lit(sheet(type="pbr", color=list(linear(copper[0, 0, :3])), metallic=1,
                                        roughness=0.4)), 1e-3)
        self.assert_near(glossy(diffuseFactor=[0.1, 0.6, 0.2, 1], specularFactor=[0.04] * 3,
                                glossinessFactor=0.5),
                         self.lit(sheet(type="pbr", color=[0.1, 0.6, 0.2], roughness=0.5)), 1e-4)

    def test_transmission_passes_what_fresnel_leaves(self):
        wall = {**sheet(type="emissive"), "position": [0, 0, -1], "size": [99, 99]}
        passed = 1 - (1.4 / 3.4) ** 2
        for transmission in 1, 0.25:
            pane = self.square({**pbr(metallicFactor=0, roughnessFactor=0), "extensions": {
                "KHR_materials_transmission": {"transmissionFactor": transmission},
                "KHR_materials_ior": {"ior": 2.4}}})
            color = self.render("color", camera=facing([0, 0, 5], 1), objects={"pane": pane, "wall": wall},
                                render={"samples": 64, "bounces": 0})
            self.assertAlmostEqual(color.mean(), transmission * passed, delta=0.007)

    def test_named_materials_are_replaced(self):
        for x, name, red in (-1, "oak", 0.25), (1, "iron", 0.5):
            material = {"name": name, **pbr(baseColorFactor=[red, 0, 0, 1])}
            self.gltf.node(mesh=self.gltf.mesh(material=material), translation=[x, 0, 0])
        for keys, reds in ({}, [0.25, 0.75]), ({"material": {"color": 0.125}}, [0.125, 0.75]):
            model = self.model(materials={"iron": "chalk"}, **keys)
            found = self.front("albedo", of=model, size=(2, 1), materials={"chalk": {"color": 0.75}})
            self.assert_near(found[0, :, 0], reds)
        self.assertIn("did you mean 'iron'",
                      self.messages(code=2, objects={"a": self.model(materials={"irn": {"color": 1}})}))

    def test_what_a_material_loses_is_one_warning_until_it_is_replaced(self):
        for name in "car", "van":
            coated = {"name": name, "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}}
            self.gltf.node(mesh=self.gltf.mesh(material=coated))
        self.gltf.json["extensionsUsed"] = self.gltf.json["extensionsRequired"] = ["KHR_materials_clearcoat"]
        warnings = self.messages(objects={"a": self.model()})
        self.assertEqual(warnings.count("warning"), 1)
        self.assertRegex(warnings, "KHR_materials_clearcoat.*'car', 'van'.*'materials'")
        self.assertNotIn("warning", self.messages(objects={"a": self.model(material={"color": 0.5})}))
