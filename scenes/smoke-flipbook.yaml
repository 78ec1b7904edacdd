# yaml-language-server: $schema=../docs/scene.schema.json
# A sprite of rolling smoke: an 8 x 8 flipbook that loops without a seam, to be played at 24 frames a second.
# An engine blends its frames along the motion map, and lights it from any side with the two six-way maps.
frames: {range: 1-64, fps: 24}
camera: {type: orthographic, height: 4, position: [0, 2, 8], look_at: [0, 2, 0]}
render: {size: [64, 128], samples: 1, bounces: 0, transparent: true}
lights:
  sun: {type: sun, direction: [1, -0.6, -0.2], color: [1, 0.92, 0.8], intensity: 14}
bakes:
  plume:
    type: smoke
    size: &cells [64, 128, 64]
    bounds: &box {min: [-1, 0, -1], max: [1, 4, 1]}
    sources: {vent: {position: [0, 0.3, 0], radius: 0.25}}
    buoyancy: 3
    cooling: 0.7
    turbulence: 3.5
    eddy_size: 0.35
    vorticity: 3
    dissipation: 0.4
    wind: [0, 0.3, 0]
    border: open
    warmup: 3.5
    loop: 2.6667 # frames / fps
    remap: {0.008: 0, 1: 1} # smoke too faint to see would still cost time to light
    modulate: fade
  # The smoke thins out before it meets the edges of its tile.
  fade: {type: math, size: *cells, bounds: *box,
         expr: "smoothstep(0.05, 0.6, p.y) * smoothstep(3.95, 2.6, p.y)^2 * smoothstep(0.98, 0.7, length(vec(p.x, p.z)))"}
fog:
  ambient: [0.07, 0.09, 0.13]
  volumes:
    smoke: {bake: plume, density: 24, albedo: 0.9, velocity: plume.velocity}
outputs:
  - {path: smoke-flipbook.png, flipbook: true}
  - {path: smoke-motion.png, flipbook: true, passes: [motion], range: [-0.04, 0.04]}
  - {path: smoke-positive.png, flipbook: true, passes: [six_way_positive], exposure: 3.5}
  - {path: smoke-negative.png, flipbook: true, passes: [six_way_negative], exposure: 3.5}
