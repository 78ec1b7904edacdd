# yaml-language-server: $schema=../docs/scene.schema.json
# A gusty west wind through a village. It squeezes through the gate and down the street, and leaves the yards
# in shelter. Each of the frames is a volume for Unity; they loop.
frames: {range: 1-8, fps: 2}
vars:
  house: &house {shape: mesh, path: house.obj}
  wall: &wall {shape: box, size: [1, 4, 13]}
objects:
  north_wall: {<<: *wall, position: [-20, 2, -8.5]}
  south_wall: {<<: *wall, position: [-20, 2, 8.5]}
  arch: {shape: box, size: [1, 1.5, 6], position: [-20, 4.25, 0]}
  inn: {<<: *house, position: [-8, 0, -8], scale: 1.2}
  forge: {<<: *house, position: [-7, 0, 8], rotation: [0, -10, 0]}
  cottage: {<<: *house, position: [6, 0, -9], rotation: [0, 70, 0]}
  barn: {<<: *house, position: [8, 0, 11], rotation: [0, -35, 0], scale: [1.4, 1, 1]}
  mill: {shape: cylinder, radius: 2.5, height: 10, position: [17, 5, -1]}
bakes:
  breeze: {type: curl, size: [48, 12, 32], bounds: &land {min: [-32, 0, -24], max: [40, 18, 24]},
           frequency: 0.1, rms_speed: 1, evolve: 0.5, loop: 4}
  wind:
    type: flow
    size: [144, 36, 96]
    bounds: *land
    flow: [5, 0, 0]
    gusts: breeze
    walls: [{object: north_wall}, {object: south_wall}, {object: arch}, {object: inn}, {object: forge},
            {object: cottage}, {object: barn}, {object: mill}]
outputs:
  - {path: "village.#.vf", bake: wind}
  - {path: "village.#.png", bake: wind, preview: true, slice: {y: 1.5}, range: [0, 8]}
