# yaml-language-server: $schema=../docs/scene.schema.json
# The lens bench in a low sun and a thin haze. Each lens casts a shadow, and throws the light that is missing there
# somewhere else. From the left: a glass ball, a Luneburg lens, a gentle radial field and a gradient-index rod.
camera: {position: [2.6, 3.9, 12.5], look_at: [0.75, 0.8, 0.7], fov: 25.5}
render: {size: [1280, 600], samples: 32, caustics: true}
environment: {type: gradient, zenith: [0.02, 0.08, 0.3], horizon: [0.2, 0.42, 0.8], ground: 0.02}
lights:
  sun: {type: sun, direction: [0.55, -0.5, 0.67], angle: 0.5, color: {kelvin: 4800}, intensity: 8}
fog:
  anisotropy: 0.3
  volumes:
    haze: {shape: box, size: [30, 2, 5], position: [0, 0.6, 1.2], density: 0.022, edge_fade: 0.4}
vars:
  stand: &stand {shape: cylinder, radius: 0.3, height: 0.2, material: {color: "#6a3410"}}
objects:
  bench: {shape: plane, material: {color: {checker: [0.17, 0.07], size: 0.75}}}
  chart: {shape: plane, size: [40, 6], rotation: [90, 0, 0], position: [0, 3, -4], shadow: false,
          material: {type: emissive, color: {checker: ["#0b2438", "#14557a"], size: 0.75}}}
  ball: {shape: sphere, position: [-4.4, 1.2, -0.6], material: {type: glass, ior: 1.33}}
  stand1: {<<: *stand, position: [-4.4, 0.1, -0.6]}
  stand2: {<<: *stand, position: [-1.7, 0.1, -0.6]}
  stand3: {<<: *stand, position: [1, 0.1, -0.6]}
  stand4: {<<: *stand, position: [3.7, 0.1, -0.6]}
fields:
  luneburg: {type: luneburg, position: [-1.7, 1.2, -0.6]}
  radial: {type: radial, metric: grin, amplitude: 0.3, position: [1, 1.2, -0.6]}
  rod: {type: rod, position: [3.7, 1.2, -0.6], rotation: [30, 39.4, 0], radius: 0.8, length: 1.2, n0: 1.6, g: 0.5}
