# yaml-language-server: $schema=../docs/scene.schema.json
# A looping heat-haze map for a game shader: add (RG - 0.5) x 0.06 to the screen UV, with V up.
# The flipbook holds all 16 frames, four to a row.
frames: {range: 1-16, fps: 16}
camera: {position: [0, 1, 6], look_at: [0, 1, 0], fov: 20}
render: {size: [256, 256], samples: 1}
objects:
  flame: {shape: sphere, position: [0, 0.95, 0], scale: [0.3, 0.5, 0.3], visible: false}
bakes:
  plume: {type: distance, objects: [flame], size: &cells [96, 96, 32], remap: {-0.1: 1, 0.45: 0},
          bounds: &box {min: [-1, 0, -0.8], max: [1, 2, 0.8]}}
  heat: {type: noise, size: *cells, bounds: *box, frequency: 4.5, octaves: 2, evolve: 3, loop: 1, modulate: plume}
fields:
  haze: {type: grid, bake: heat, strength: -0.003}
outputs:
  - {path: heat-distortion.png, passes: [shift], range: [-0.03, 0.03], flipbook: true}
