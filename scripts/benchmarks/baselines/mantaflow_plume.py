"""Run by Blender. Prints Mantaflow's steps on the plume of scenes/plume.yaml, and the CPU time of a step."""

import cProfile
import os
import re
import time

import bpy  # type: ignore[import]

FRAMES, CELLS_UP = 12, 128

bpy.ops.wm.read_factory_settings(use_empty=True)

bpy.ops.mesh.primitive_uv_sphere_add(radius=0.25, location=(0, 0, 0.4))
ball = bpy.context.object.modifiers.new("ball", "FLUID")
ball.fluid_type = "FLOW"
ball.flow_settings.flow_behavior = "INFLOW"
ball.flow_settings.temperature = 3

bpy.ops.mesh.primitive_cube_add(location=(0, 0, 2), scale=(1, 1, 2))
air = bpy.context.object.modifiers.new("air", "FLUID")
air.fluid_type = "DOMAIN"
settings = {"resolution_max": CELLS_UP, "vorticity": 0.1, "use_adaptive_timesteps": False, "timesteps_max": 1,
            "cache_type": "MODULAR", "cache_frame_end": FRAMES, "cache_directory": os.path.abspath("cache")}
for name, value in settings.items():
    setattr(air.domain_settings, name, value)

# Blender drives the solver through Python that it generates, so a profile tells the steps from the rest.
with cProfile.Profile(time.process_time) as profile:
    bpy.ops.fluid.bake_data()
[step] = [entry for entry in profile.getstats()  # type: ignore[attr-defined]
          if re.fullmatch(r"smoke_step_\d+", getattr(entry.code, "co_name", ""))]
print(f"{step.callcount} steps of {step.totaltime / step.callcount} s")
