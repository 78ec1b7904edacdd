# yaml-language-server: $schema=../docs/scene.schema.json
# All four systems in one scene. A solved heat field is carried up by looping curl wind; it glows as flame,
# rises as smoke, and bends the light behind it, while an evening sun stands in shafts between the trees.
# `--frames 1-48` renders the two-second loop.
camera: {position: [0.5, 1, 5], look_at: [-0.35, 1.15, 0], fov: 34}
render: {size: [960, 540], samples: 16, bounces: 0, max_distance: 200}
lights:
  sun: {type: sun, direction: [0.6, -0.6, 0.5], angle: 0.5, color: [1, 0.8, 0.5], intensity: 7}
  fire: {type: point, position: [0, 0.8, 0.1], radius: 0.15, color: [1, 0.36, 0.08], intensity: 9}
bakes:
  wind: {type: curl, size: &cells [60, 100, 60], bounds: &air {min: [-0.9, 0, -0.9], max: [0.9, 3, 0.9]},
         frequency: 2.2, octaves: 2, rms_speed: 0.62, flow: [0.06, 1, 0], evolve: 1, loop: 2}
  embers: {type: scalar, size: *cells, bounds: *air, decay_length: 0.12, tolerance: 1e-5,
           emitters: {coals: {position: [0, 0.05, 0], radius: 0.24, value: 1}}}
  heat: {type: advect, bake: embers, by: wind, duration: 1.25}
  flame: {type: advect, bake: heat, by: wind, duration: 0.02, remap: {0.25: 0, 0.45: 1}}
  hot_air: {type: advect, bake: heat, by: wind, duration: 0.5, size: [16, 28, 8],
            bounds: {min: [-0.7, 0.3, -0.35], max: [0.7, 2.6, 0.35]}}
  smoke: {type: advect, bake: embers, by: wind, duration: 4.5, remap: {0.15: 0, 0.55: 1, 0.75: 0}}
  grain: {type: noise, size: [160, 32, 160], bounds: {min: [0, 0, 0], max: [2, 2, 2]}, tile: true,
          frequency: [5, 1, 5], octaves: 4, gain: 0.7}
fields:
  haze: {type: grid, bake: hot_air, strength: -0.005}
fog:
  density: 0.03
  falloff: 0.08
  anisotropy: 0.55
  ambient: [0.04, 0.11, 0.16]
  distance: 32
  froxels: [400, 225, 128]
  volumes:
    flame: {bake: flame, density: 7, albedo: 0,
            emission: {bake: heat, ramp: {0.25: [0.9, 0.05, 0], 0.45: [2.2, 0.5, 0.02], 0.8: [4, 2.2, 0.3]}}}
    smoke: {bake: smoke, density: 4, albedo: 0.8, edge_fade: 0.15}
materials:
  bark: {color: {bake: grain, space: object, ramp: {-0.4: "#2a1c12", 0.4: "#6b5038"}}}
  stone: {color: {bake: grain, ramp: {-0.4: "#55524e", 0.4: "#918b82"}}}
vars:
  tree: &tree {shape: cylinder, radius: 0.3, height: 40, material: bark}
  log: &log {shape: cylinder, radius: 0.055, height: 0.8, material: {color: "#22140c"}}
  bough: &bough {shape: sphere, scale: [1.05, 0.2, 400], visible: false}
  stone: &stone {shape: sphere, scale: [0.17, 0.11, 0.13], material: stone}
objects:
  ground: {shape: plane, material: {color: {bake: grain, ramp: {-0.35: "#2c2a1a", 0: "#4f5230", 0.35: "#7a6644"}}}}
  seat: {shape: cylinder, radius: 0.2, height: 1.9, position: [-1.8, 0.18, -0.5], rotation: [90, -38, 0], material: bark}
  log1: {<<: *log, position: [0.17, 0.2, 0.1], rotation: [0, 0, 58]}
  log2: {<<: *log, position: [-0.17, 0.2, 0.1], rotation: [0, 25, -58]}
  log3: {<<: *log, position: [0, 0.2, -0.17], rotation: [58, 0, 0]}
  stone1: {<<: *stone, position: [0.62, 0.05, 0], rotation: [0, 80, 10]}
  stone2: {<<: *stone, position: [0.46, 0.04, 0.42], rotation: [10, 40, 0]}
  stone3: {<<: *stone, position: [0.05, 0.03, 0.62], rotation: [0, 10, -8]}
  stone4: {<<: *stone, position: [-0.38, 0.05, 0.5], rotation: [0, -35, 15]}
  stone5: {<<: *stone, position: [-0.62, 0.05, 0.1], rotation: [20, 95, 0]}
  stone6: {<<: *stone, position: [-0.46, 0.06, -0.4], rotation: [0, 50, 0]}
  stone7: {<<: *stone, position: [0.4, 0.06, -0.46], rotation: [0, -40, 12]}
  tree1: {<<: *tree, position: [-4.2, 0, -4], rotation: [0, 0, 2]}
  tree2: {<<: *tree, position: [2.3, 0, -3.5], rotation: [0, 0, -2]}
  tree3: {<<: *tree, position: [-0.5, 0, -7], radius: 0.2}
  tree4: {<<: *tree, position: [-3.6, 0, -9], rotation: [0, 0, -3]}
  tree5: {<<: *tree, position: [-8.2, 0, -9], radius: 0.45}
  tree6: {<<: *tree, position: [1.6, 0, -12], rotation: [0, 0, 3]}
  tree7: {<<: *tree, position: [-7.5, 0, -15], radius: 0.4}
  tree8: {<<: *tree, position: [6, 0, -15], radius: 0.4}
  tree9: {<<: *tree, position: [-3.6, 0, -19], rotation: [0, 0, 2]}
  tree10: {<<: *tree, position: [-14, 0, -19], radius: 0.5}
  # The canopy only casts shadows: the sun comes through its gaps.
  canopy_left: {shape: box, size: [400, 0.2, 800], position: [-216.6, 12, 0], visible: false}
  canopy_right: {shape: box, size: [400, 0.2, 800], position: [192.2, 12, 0], visible: false}
  bough1: {<<: *bough, position: [-15.7, 12, -15]}
  bough2: {<<: *bough, position: [-13.2, 12, -13]}
  bough3: {<<: *bough, position: [-10.6, 12, -15]}
  bough4: {<<: *bough, position: [-8.4, 12, -13], scale: [0.8, 0.2, 400]}
