# yaml-language-server: $schema=../docs/scene.schema.json
# The warmth of a room with a stove, a cold window and a screen, in degrees above the air outside.
objects:
  stove: {shape: cylinder, radius: 0.35, height: 1, position: [0.9, 0.5, 0.9]}
  screen: {shape: box, size: [0.15, 2, 2.8], position: [3, 1, 1.3], rotation: [0, 15, 0]}

bakes:
  warmth:
    type: scalar
    size: [96, 40, 64]
    bounds: {min: [0, 0, 0], max: [6, 2.5, 4]}
    border: insulate
    walls:
      - {object: screen}
      - {box: {min: [5.9, 0.9, 0.5], max: [6, 2, 2]}, absorb: true}  # the window
    emitters:
      stove: {object: stove, value: 40}
    receptors:
      armchair: {position: [2, 0.8, 2.5], threshold: 24}
      bed: {position: [4.5, 0.5, 1], threshold: 24}

outputs:
  - {path: stove.vdb, bake: warmth}
  - {path: stove.png, bake: warmth, colormap: magma, flip_y: true}  # the slices along z, side by side
  - {path: stove.json, bake: warmth.receptors}
