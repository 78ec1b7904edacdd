# yaml-language-server: $schema=../docs/scene.schema.json
# A flow map that tiles: water round stones, with eddies only where the bed is rough.
objects:
  big: {shape: sphere, radius: 1.1, position: [3, 0, 4.5], scale: [1.3, 1, 1]}
  small: {shape: sphere, radius: 0.6, position: [6.5, 0, 7.5]}
  edge: {shape: sphere, radius: 0.8, position: [9.8, 0, 2]} # on the seam, so it shows at both sides
bakes:
  rough:
    type: noise
    size: [128, 128]
    bounds: &reach {min: [0, 0], max: [10, 10]}
    frequency: 0.2
    tile: true
    remap: {-0.6: 0.1, 0.6: 1}
  water:
    type: curl
    size: [512, 512]
    bounds: *reach
    frequency: 0.6
    octaves: 2
    gain: 0.35
    tile: true
    modulate: rough
    flow: [1, 0]
    rms_speed: 0.8
    obstacles: [big, small, edge]
outputs:
  - {path: river.png, bake: water}
  - {path: river-preview.png, bake: water, preview: true}
