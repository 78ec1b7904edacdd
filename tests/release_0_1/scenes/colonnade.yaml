# A low sun stands in shafts between pillars, and a lamp glows in the same air.
camera: {position: [3.6, 1.6, 13], look_at: [-1.6, 3, 0], fov: 46}
render: {size: [960, 540], samples: 64, bounces: 0}
environment: {color: [0.1, 0.14, 0.24]}
lights:
  sun: {type: sun, direction: [0.75, -0.6, 0.3], angle: 0.5, color: [1, 0.75, 0.45], intensity: 14}
  lamp: {type: point, position: [2, 3.5, -3], radius: 0.2, color: [0.3, 0.55, 1], intensity: 36}
fog: {density: 0.045, falloff: 0.05, albedo: 0.9, anisotropy: 0.45, ambient: [0.06, 0.08, 0.13], distance: 40}
materials:
  stone: {color: "#b9a88f"}
vars:
  pillar: &pillar {shape: cylinder, radius: 0.95, height: 7, material: stone}
objects:
  floor: {shape: plane, material: {color: {checker: [0.35, 0.16], size: 1.5}}}
  roof: {shape: box, size: [11, 1, 50], position: [0.5, 7.5, 0], material: stone}
  wall: {shape: box, size: [1, 7, 50], position: [5.5, 3.5, 0], material: stone}
  parapet: {shape: box, size: [0.4, 3.6, 50], position: [-4.6, 1.8, 0], material: stone}
  end: {shape: box, size: [11, 7, 1], position: [0.5, 3.5, -17], material: stone}
  p1: {<<: *pillar, position: [-4, 3.5, 11]}
  p2: {<<: *pillar, position: [-4, 3.5, 8]}
  p3: {<<: *pillar, position: [-4, 3.5, 5]}
  p4: {<<: *pillar, position: [-4, 3.5, 2]}
  p5: {<<: *pillar, position: [-4, 3.5, -1]}
  p6: {<<: *pillar, position: [-4, 3.5, -4]}
  p7: {<<: *pillar, position: [-4, 3.5, -7]}
  p8: {<<: *pillar, position: [-4, 3.5, -10]}
  p9: {<<: *pillar, position: [-4, 3.5, -13]}
  p10: {<<: *pillar, position: [-4, 3.5, -16]}
