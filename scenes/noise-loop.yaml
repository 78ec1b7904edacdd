# yaml-language-server: $schema=../docs/scene.schema.json
# Ridged noise that tiles in space and loops in time, as a flipbook: caustics for the floor of a pool.
frames: {range: 1-16, fps: 8}
bakes:
  ripples:
    type: noise
    size: [256, 256]
    fractal: ridged
    octaves: 3
    gain: 0.4
    tile: true
    evolve: 1
    loop: 2 # 16 frames at 8 a second, so that frame 17 would be frame 1
    remap: {-0.4: 0, 0.4: 0.12, 0.7: 0.4, 0.95: 1}
outputs:
  - {path: noise-loop.png, bake: ripples, flipbook: true, range: [0, 1]}
