# What the sets of baselines/sets_by_cycles.py share. Finding an emitter or the sky costs a bounce here, and none there.
vars: {seed: 1}
objects:
  set: {shape: mesh, path: set.glb, lights: true}
camera: {from: set}
render: {size: [256, 144], samples: 48, seed: $seed}
outputs:
  - {path: fieldbake-$seed.exr, precision: float}
