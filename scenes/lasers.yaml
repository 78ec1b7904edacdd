# yaml-language-server: $schema=../docs/scene.schema.json
# Lasers in mist. They weave through a gradient-index rod, and in Maxwell's fisheye they follow circles from one
# point of its rim to the opposite one.
camera: {position: [0.2, 2.2, 13], look_at: [-0.2, 1.7, 0], fov: 18.5}
render: {size: [1280, 480], samples: 32, bounces: 0}
environment: {type: gradient, zenith: [0.002, 0.004, 0.012], horizon: [0.012, 0.022, 0.06], ground: [0.012, 0.022, 0.06]}
fog: {density: 0.03, distance: 30}
vars:
  level: &level {type: beam, direction: [1, 0, 0], radius: 0.014, intensity: 42000}
lights:
  red: {<<: *level, position: [-7, 2.4, 0], color: [1, 0.03, 0.02]}
  amber: {<<: *level, position: [-7, 2.12, 0], color: [1, 0.4, 0.02]}
  green: {<<: *level, position: [-7, 1.84, 0], color: [0.05, 0.9, 0.1]}
  cyan: {<<: *level, position: [-7, 1.56, 0], color: [0.02, 0.6, 0.9]}
  blue: {<<: *level, position: [-7, 1.28, 0], color: [0.05, 0.15, 1.4]}
  violet: {<<: *level, position: [-7, 1, 0], color: [0.6, 0.05, 1.2]}
objects:
  near_cap: {shape: disk, radius: 0.88, inner_radius: 0.82, rotation: [0, 0, 90], position: [-4.9, 1.7, 0], material: &rim {type: emissive, color: 0.25}}
  far_cap: {shape: disk, radius: 0.88, inner_radius: 0.82, rotation: [0, 0, 90], position: [0.1, 1.7, 0], material: *rim}
fields:
  rod: {type: rod, profile: sech, position: [-2.4, 1.7, 0], rotation: [0, 90, 0], radius: 0.85, length: 5, n0: 1.6, g: 1.43}
  fisheye: {type: fisheye, radius: 1.5, position: [2.12, 1.7, 0]}
