# yaml-language-server: $schema=../../../docs/scene.schema.json
# A camera inside a Schwarzschild field, 30 M across at the hole.
camera: {position: [0, 0, 100], look_at: [0, 0, 0], fov: 18}
render: {size: [1024, 1024], samples: 1}
environment: {type: gradient, zenith: [0.2, 0.4, 0.9], horizon: [1, 0.9, 0.8], ground: [0.1, 0.1, 0.1]}
fields:
  hole: {type: schwarzschild, mass: 1, outer_radius: 110}
outputs:
  - {path: black-hole.exr, passes: [deflection, status], compression: none}
