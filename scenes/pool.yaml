# yaml-language-server: $schema=../docs/scene.schema.json
# The net of light on the floor of a pool, as a flipbook that tiles and loops. A thin layer whose index follows the
# waves bends sunlight as their slopes would, and a detector below it catches that.
frames: {range: 0-15, fps: 8}
vars: {cells: 256}
lights:
  sun: {type: sun, direction: [0, -1, 0]}
bakes:
  swell: {type: noise, size: [96, 1, 96], bounds: {min: [-1, 0.9, -1], max: [1, 1.1, 1]}, tile: true, frequency: 2.5,
          warp: 0.4, evolve: 1, loop: 2}
  light: {type: irradiance, size: [$cells, $cells], bounds: {min: [-1, -1], max: [1, 1]}, tile: true}
  net: {type: math, expr: "min(pack(0.02, 0.2, 0.3) + pack(0.13, 0.17, 0.15) * light, 1)"}
fields:
  water: {type: grid, bake: swell, strength: 0.16, caustics: true}
outputs:
  - {path: pool.png, bake: net, range: [0, 1], flipbook: true}
  - {path: pool.exr, bake: light, flipbook: true, precision: half}
