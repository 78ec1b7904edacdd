# yaml-language-server: $schema=../docs/scene.schema.json
# Three fields over a checkered floor: one pulls rays in, one pushes them away, and one swallows them.
camera: {position: [0, 2.2, 8.5], look_at: [0, 1.2, 0], fov: 32}
render: {size: [960, 540], samples: 32}
environment: {type: gradient, zenith: [0.1, 0.25, 0.7], horizon: [0.85, 0.8, 0.75], ground: 0.2}
lights:
  sun: {type: sun, direction: [-0.6, -0.7, -0.5], angle: 3, color: [1, 0.9, 0.75], intensity: 2.5}
objects:
  floor: {shape: plane, material: {color: {checker: [0.65, [0.1, 0.12, 0.16]]}}}
  red: {shape: sphere, position: [-3.9, 0.9, -4], radius: 0.9, material: {type: pbr, color: "#d62828", roughness: 0.3}}
  gold: {shape: cylinder, position: [0, 1.5, -4], radius: 0.3, height: 3, material: {color: "#f7a500"}}
  teal: {shape: box, position: [3.7, 0.75, -4], size: 1.5, rotation: [0, 35, 0], material: {color: "#0a9396"}}
fields:
  pull: {type: radial, position: [-2.6, 1.3, 0], outer_radius: 1.25, amplitude: 0.7, metric: gordon}
  push: {type: radial, position: [0.1, 1.3, 0], outer_radius: 1.25, amplitude: 0.5}
  sink: {type: radial, position: [2.7, 1.3, 0], inner_radius: 0.18, outer_radius: 1.25, amplitude: 1.6,
         curve: power, a: 2, metric: gordon, absorb: true}
