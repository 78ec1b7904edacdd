# yaml-language-server: $schema=../docs/scene.schema.json
# Smoke from a baked grid: a ball of density, carried up by curl wind, lit by a warm and a cold lamp.
camera: {position: [0, 2, 8], look_at: [0, 1.9, 0], fov: 32}
render: {size: [640, 640], samples: 16, bounces: 0}
environment: {color: 0.004}
lights:
  warm: {type: spot, position: [-4, 5, 0.5], direction: [4, -3.4, -0.5], angle: 70, softness: 0.5, radius: 0.3, color: [1, 0.6, 0.3], intensity: 330}
  cold: {type: point, position: [3, 2.5, -3], radius: 0.3, color: [0.2, 0.5, 1], intensity: 70}
objects:
  floor: {shape: plane, material: {color: 0.05}}
  vent: {shape: sphere, position: [0, 0.15, 0], radius: 0.25, visible: false, shadow: false}
bakes:
  source: {type: distance, objects: [vent], size: &cells [96, 124, 96], remap: {0: 1, 0.1: 0},
           bounds: &box {min: [-1.6, 0, -1.6], max: [1.6, 4.1, 1.6]}}
  wind: {type: curl, size: *cells, bounds: *box, frequency: 1.1, octaves: 3, gain: 0.45, rms_speed: 0.85, flow: [0, 1, 0], seed: 3}
  plume: {type: advect, bake: source, by: wind, duration: 3.4}
fog:
  anisotropy: 0.3
  ambient: 0.01
  volumes:
    smoke: {bake: plume, density: 14, albedo: 0.95, edge_fade: 0.3}
