# yaml-language-server: $schema=../../../docs/scene.schema.json
# Twelve overlapping radial fields, every curve law, both metrics. Nothing to hit: this times the tracer alone.
camera: {position: [0, 0, 12], look_at: [0, 0, 0], fov: 30}
render: {size: [1920, 1080], samples: 1}
environment: {type: gradient, zenith: [0.2, 0.4, 0.9], horizon: [1, 0.9, 0.8], ground: [0.1, 0.1, 0.1]}
fields:
  w01: {type: radial, position: [-4.1, 1.6, 0.5], outer_radius: 2.2, amplitude: 0.30, metric: gordon}
  w02: {type: radial, position: [-1.5, 1.9, -1.2], outer_radius: 2.0, amplitude: 0.25}
  w03: {type: radial, position: [1.4, 1.5, 1.1], outer_radius: 2.4, amplitude: 0.40, metric: gordon, curve: power, a: 2}
  w04: {type: radial, position: [4.2, 1.8, -0.6], outer_radius: 2.1, amplitude: 0.35, curve: power, a: 2}
  w05: {type: radial, position: [-4.3, -1.7, -1.0], outer_radius: 2.3, amplitude: 0.30, curve: exponential, a: 3}
  w06: {type: radial, position: [-1.3, -1.4, 0.9], outer_radius: 2.2, amplitude: 0.45, metric: gordon, curve: exponential, a: 3}
  w07: {type: radial, position: [1.6, -1.8, -0.4], outer_radius: 2.0, amplitude: 0.30, metric: gordon, curve: polynomial, a: 0, b: 4, c: -4}
  w08: {type: radial, position: [4.0, -1.5, 1.3], outer_radius: 2.4, amplitude: 0.20, curve: polynomial, a: 0, b: 4, c: -4}
  w09: {type: radial, position: [-2.8, 0.1, -3.0], outer_radius: 2.5, amplitude: 0.25, metric: gordon, inner_radius: 0.5}
  w10: {type: radial, position: [0.1, 0.2, 2.8], outer_radius: 1.8, amplitude: 0.20, metric: gordon, curve: power, a: 2}
  w11: {type: radial, position: [2.9, -0.1, -2.7], outer_radius: 2.5, amplitude: 0.25, inner_radius: 0.5}
  w12: {type: radial, position: [0.0, 0.0, -4.5], outer_radius: 3.0, amplitude: 0.15, metric: gordon}
outputs:
  - {path: wells.exr, passes: [deflection], compression: none}
