# yaml-language-server: $schema=../docs/scene.schema.json
# A sprite of rolling smoke: an 8 x 8 flipbook that loops without a seam, to be played at 24 frames a second.
frames: {range: 1-64, fps: 24}
camera: {type: orthographic, height: 3, position: [0, 1.5, 8], look_at: [0, 1.5, 0]}
render: {size: [192, 192], samples: 4, bounces: 0, transparent: true}
lights:
  sun: {type: sun, direction: [1, -0.8, -0.5], intensity: 7}
bakes:
  plume:
    type: smoke
    size: [72, 96, 72]
    bounds: {min: [-1.125, 0, -1.125], max: [1.125, 3, 1.125]}
    sources: {vent: {position: [0, 0.35, 0], radius: 0.25}}
    buoyancy: 2.5
    turbulence: 3
    vorticity: 4
    dissipation: 0.7
    warmup: 3
    loop: 2.6667 # frames / fps
fog:
  ambient: 0.12
  volumes:
    smoke: {bake: plume, density: 18, albedo: 0.9, edge_fade: 0.3}
outputs:
  - {path: smoke-flipbook.png, flipbook: true}
