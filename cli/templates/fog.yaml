# A low sun throws shafts of light between pillars, through mist that thins with height.
# Try it with `fieldbake render FILE --preview --watch`.
camera: {position: [1.5, 1.5, 13], look_at: [-1, 3, 0], fov: 42}
render: {size: [800, 450], samples: 12, bounces: 1}
environment: {type: gradient, zenith: "#2a5cc0", horizon: "#5c4e45", ground: "#202024"}
lights:
  sun: {type: sun, direction: [0.55, -0.42, 1], color: "#ffc58a", intensity: 3.5}

objects:
  ground: {shape: plane, material: {color: 0.25}}
  # &pillar names these settings, and << copies them.
  a: &pillar {shape: cylinder, radius: 0.55, height: 6, position: [-6, 3, 0], material: {color: 0.5}}
  b: {<<: *pillar, position: [-3.6, 3, 0]}
  c: {<<: *pillar, position: [-1.2, 3, 0]}
  d: {<<: *pillar, position: [1.2, 3, 0]}
  e: {<<: *pillar, position: [3.6, 3, 0]}
  beam: {shape: box, size: [11.4, 1, 1.4], position: [-1.2, 6.5, 0], material: {color: 0.5}}

fog:
  density: 0.07 # the share of light lost in a metre, at the ground
  falloff: 0.25 # it thins to 1/e every 4 metres up
  anisotropy: 0.6 # brightest toward the sun
  ambient: [0.02, 0.03, 0.05]
  distance: 26 # past this, the sky shows through

outputs:
  - {path: $scene.png}
  - {path: $scene.exr, passes: [color, inscatter, transmittance]}
