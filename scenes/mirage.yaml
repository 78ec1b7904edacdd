# yaml-language-server: $schema=../docs/scene.schema.json
# An inferior mirage in real air, through a long lens. Sand at 60 C under air at 30 C lowers the index by
# 2.4e-5, which turns rays that dip less than 0.4 degrees back up: the "lake" is the sky.
camera: {position: [0, 1.6, 0], look_at: [0, 5.5, -1000], fov: 2.2}
render: {size: [1280, 540], samples: 8, bounces: 1, max_distance: 30000}
environment: {type: gradient, zenith: [0.1, 0.3, 0.9], horizon: [0.3, 0.52, 0.9], ground: [0.6, 0.45, 0.3], intensity: 0.8}
lights:
  sun: {type: sun, direction: [-0.8, -0.6, -0.45], color: [1, 0.9, 0.72], intensity: 3.4}
fog: {density: 0.00012, falloff: 0.02, ambient: [0.5, 0.68, 0.95], albedo: 0.85}
fields:
  hot_air:
    type: stratified
    size: [2000, 8, 16000]
    profile: {0: 1.000238, 0.05: 1.000246, 0.15: 1.000253, 0.4: 1.000258, 1: 1.000261, 3: 1.000262}
  shimmer: {type: grid, bake: eddies, strength: 1e-5}
bakes:
  eddies: {type: noise, size: [96, 32, 4], bounds: {min: [-6, 0, -104], max: [6, 2.6, -100]}, frequency: 5}
  dunes: {type: noise, size: [512, 1024], bounds: {min: [-20, -420], max: [20, -60]}, frequency: 0.25, octaves: 4, tile: true}
vars:
  pyramid: &pyramid {shape: mesh, path: pyramid.obj, rotation: [0, 28, 0], material: {color: "#c98f55"}}
objects:
  sand: {shape: plane, material: {color: {bake: dunes, ramp: {-0.4: "#a8703c", 0.4: "#e0b273"}}}}
  great: {<<: *pyramid, position: [-12, 0, -2400], scale: 42}
  second: {<<: *pyramid, position: [52, 0, -3000], scale: 38}
  third: {<<: *pyramid, position: [-58, 0, -1900], scale: 17}
  obelisk: {shape: box, size: [0.9, 9, 0.9], position: [33, 4.5, -900], rotation: [0, 30, 0], material: {color: "#8c4a2f"}}
