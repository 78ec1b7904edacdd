"""Run by Blender. Builds one set, exports it as set.glb for scenes/sets, and renders it with two seeds."""

import math
import os
import random
import sys
import time
from typing import Any

import bpy  # type: ignore[import]

Triple = tuple[float, float, float]

NAME, WIDTH, HEIGHT = sys.argv[-3], int(sys.argv[-2]), int(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
SCENE = bpy.context.scene
SCENE.world = bpy.data.worlds.new("world")
SCENE.world.color = 0, 0, 0


def shader(owner: Any, kind: str, inputs: dict[str, Any], socket: str = "Surface") -> Any:
    """Makes a node the only thing that a material or the world puts out."""
    owner.use_nodes = True
    tree = owner.node_tree
    tree.nodes.clear()
    output = tree.nodes.new("ShaderNodeOutputWorld" if owner == SCENE.world else "ShaderNodeOutputMaterial")
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in inputs.items():
        node.inputs[name].default_value = (*value, 1) if isinstance(value, tuple) else value
    tree.links.new(node.outputs[0], output.inputs[socket])
    return node


def paint(name: str, kind: str, inputs: dict[str, Any], socket: str = "Surface") -> None:
    """The object that was added last."""
    if name not in bpy.data.materials:
        shader(bpy.data.materials.new(name), kind, inputs, socket)
    bpy.context.object.data.materials.append(bpy.data.materials[name])


def block(centre: Triple, half: Triple, name: str = "grey", color: Triple = (0.6, 0.6, 0.6)) -> None:
    bpy.ops.mesh.primitive_cube_add(location=centre, scale=half)
    paint(name, "BsdfDiffuse", {"Color": color})


def camera(place: Triple, pitch: float, lens: float) -> None:
    """It looks along +Y."""
    bpy.ops.object.camera_add(location=place, rotation=(math.radians(90 + pitch), 0, 0))
    SCENE.camera = bpy.context.object
    SCENE.camera.data.lens = lens


def attic() -> tuple[int, int]:
    """Each set returns its samples and its bounces."""
    block((0, 0, 1.25), (2, 2.5, 1.25))
    block((-1, 1.4, 0.8), (0.4, 0.4, 0.8), "red", (0.6, 0.1, 0.05))
    block((0.8, 0.8, 0.3), (0.6, 0.4, 0.3), "green", (0.15, 0.5, 0.2))
    bpy.ops.mesh.primitive_plane_add(size=0.5, location=(0, 0.5, 2.499))
    paint("panel", "Emission", {"Strength": 30})
    camera((0, -2.3, 1.2), 0, 24)
    return 48, 4


def heads() -> tuple[int, int]:
    block((0, 0, -2), (15, 15, 1))
    for i, (color, metallic, roughness) in enumerate([((0.9, 0.7, 0.4), 1, 0.25), ((0.1, 0.3, 0.6), 0, 0.3),
                                                      ((0.6, 0.6, 0.6), 0, 0.6)]):
        bpy.ops.mesh.primitive_monkey_add(location=(3 * i - 3, 0, 0))
        bpy.ops.object.subdivision_set(level=2)
        bpy.ops.object.shade_smooth()
        paint(f"head{i}", "BsdfPrincipled",
              {"Base Color": color, "Metallic": metallic, "Roughness": roughness})
    background = shader(SCENE.world, "Background", {})
    photo = SCENE.world.node_tree.nodes.new("ShaderNodeTexEnvironment")
    photo.image = bpy.data.images.load(
        bpy.utils.system_resource("DATAFILES", path="studiolights/world") + "/city.exr")
    photo.image.save_render(os.path.abspath("sky.exr"))
    SCENE.world.node_tree.links.new(photo.outputs[0], background.inputs[0])
    camera((0, -10, 3.5), -20, 38)
    return 48, 4


def depot() -> tuple[int, int]:
    chance = random.Random(2)
    block((0, 15, 2.5), (8, 20, 2.5))
    for _ in range(30):
        block((chance.uniform(-7, 7), chance.uniform(4, 33), 0), (0.6, 0.6, chance.uniform(0.6, 2.5)))
    for i in range(80):
        bpy.ops.object.light_add(type="POINT", radius=0, location=(i % 5 * 3 - 6, i // 5 * 2.4 - 3, 3.8))
        bpy.context.object.data.energy = chance.uniform(10, 30)
    camera((0, -4, 1.8), 0, 28)
    return 48, 2


def misty_depot() -> tuple[int, int]:
    shader(SCENE.world, "VolumePrincipled", {"Color": (0.9, 0.9, 0.9), "Density": 0.04}, "Volume")
    SCENE.world.cycles.homogeneous_volume = True
    SCENE.world.cycles.volume_sampling = "MULTIPLE_IMPORTANCE"
    return depot()


def puff() -> tuple[int, int]:
    bpy.ops.object.volume_import(filepath=os.path.abspath("puff.vdb"), rotation=(math.pi / 2, 0, 0))
    paint("cloud", "VolumePrincipled", {"Color": (0.9, 0.9, 0.9), "Density": 5}, "Volume")
    bpy.ops.object.light_add(type="SUN", rotation=(0, math.radians(45), 0))
    bpy.context.object.data.energy, bpy.context.object.data.angle = 4, 0
    camera((0, -6, 0), 0, 50)
    SCENE.cycles.volume_bounces = 8
    return 8, 8


def render(seed: int, samples: int, percentage: int) -> float:
    SCENE.cycles.seed, SCENE.cycles.samples, SCENE.render.resolution_percentage = seed, samples, percentage
    SCENE.render.filepath = os.path.abspath(f"cycles-{seed}.exr")
    start = time.process_time()
    bpy.ops.render.render(write_still=True)
    return time.process_time() - start


SCENE.render.engine = "CYCLES"
SCENE.render.image_settings.file_format = "OPEN_EXR"
SCENE.render.resolution_x, SCENE.render.resolution_y = WIDTH, HEIGHT
SAMPLES, BOUNCES = globals()[NAME.replace("-", "_")]()
bpy.ops.export_scene.gltf(filepath="set.glb", export_cameras=True, export_lights=True, export_apply=True)

# Nothing may blur, clamp or denoise, since that would hide noise at the price of bias.
for key, value in {"max_bounces": BOUNCES, "diffuse_bounces": BOUNCES, "glossy_bounces": BOUNCES,
                   "pixel_filter_type": "BOX", "use_denoising": False, "use_adaptive_sampling": False,
                   "sample_clamp_indirect": 0, "blur_glossy": 0, "light_sampling_threshold": 0}.items():
    setattr(SCENE.cycles, key, value)
SET_UP = min(render(1, 1, 2), render(1, 1, 2))
print("a render takes", min(render(1, SAMPLES, 100), render(2, SAMPLES, 100)) - SET_UP)
