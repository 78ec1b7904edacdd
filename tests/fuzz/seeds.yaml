# Small valid files for the fuzzers to start from.
objects:
  ball: {shape: sphere}
bakes:
  wind: {type: curl, size: [3, 2, 2]}
  flow: {type: curl, size: [2, 3]}
  gap: {type: distance, objects: [ball], size: [2, 2, 2]}
outputs:
  - {path: fga/wind.fga, bake: wind}
  - {path: fga/flow.fga, bake: flow}
  - {path: vf/wind.vf, bake: wind}
  - {path: vf/gap.vf, bake: gap}
  - {path: npy/wind.npy, bake: wind}
  - {path: npy/flow.npy, bake: flow, precision: half}
  - {path: npy/gap.npy, bake: gap}
  - {path: dds/wind.dds, bake: wind, precision: half}
  - {path: dds/flow.dds, bake: flow}
  - {path: dds/gap.dds, bake: gap}
