# The plume of baselines/mantaflow_plume.py: a ball of smoke in a box of 2 x 4 x 2 m.
frames: {range: "49", fps: 24}
bakes:
  plume:
    type: smoke
    size: [64, 128, 64]
    bounds: {min: [-1, 0, -1], max: [1, 4, 1]}
    sources: {ball: {position: [0, 0.4, 0], radius: 0.25}}
outputs: [{path: plume.npy, bake: plume}]
