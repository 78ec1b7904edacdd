# yaml-language-server: $schema=../docs/scene.schema.json
# The tiling volume that real-time clouds are carved from: Perlin-Worley noise in red, and three ever finer
# Worley noises in green, blue and alpha.
vars: {cells: [128, 128, 128]}
bakes:
  perlin: &tile
    type: noise
    size: $cells
    bounds: {min: [0, 0, 0], max: [1, 1, 1]}
    tile: true
    frequency: 4
    octaves: 5
    remap: {-0.35: 0, 0.35: 1}
  # Turned over, Worley noise is round puffs with creases between them.
  large: &puffs {<<: *tile, noise: worley, octaves: 3, seed: 1, warp: 0.3, remap: {-0.7: 1, 0.5: 0}}
  medium: {<<: *puffs, frequency: 8, seed: 2, warp: 0}
  small: {<<: *puffs, frequency: 16, seed: 3, warp: 0, octaves: 2}
  shape: {type: math, expr: "mix(large, 1, perlin) ^ 2"}
  cloud: {type: math, expr: "pack(shape, large, medium, small)"}
outputs:
  - {path: cloud-noise.dds, bake: cloud, precision: half}
  - {path: cloud-noise.png, bake: cloud} # an atlas of the slices
  - {path: cloud-noise-shape.png, bake: shape, preview: true, colormap: magma}
