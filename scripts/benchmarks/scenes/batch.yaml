# One of a batch of small scenes, which differ in the strength of their field.
vars: {amplitude: 0.4}
camera: {position: [0, 1.5, 5], look_at: [0, 0.7, 0]}
render: {size: [96, 54]}
environment: {type: gradient, zenith: [0.2, 0.4, 0.9], horizon: 0.8, ground: 0.2}
lights:
  sun: {type: sun, direction: [-1, -2, -1], intensity: 3}
objects:
  floor: {shape: plane, material: {color: {checker: [0.2, 0.8]}}}
  ball: {shape: sphere, position: [0, 1, -2]}
fields:
  well: {type: radial, position: [0, 1, 1], amplitude: $amplitude}
