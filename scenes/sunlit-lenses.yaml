# yaml-language-server: $schema=../docs/scene.schema.json
# The lens bench in a low sun and a thin haze. Each lens casts a shadow, and throws the light that is missing there
# somewhere else. From the left: a glass ball, a Luneburg lens, a gentle radial field and a gradient-index rod.
camera: {position: [1.5, 5.2, 12.5], look_at: [0.5, 0.55, 0.6], fov: 27}
render: {size: [1280, 640], samples: 32, caustics: true}
environment: {type: gradient, zenith: [0.03, 0.06, 0.14], horizon: [0.12, 0.14, 0.2], ground: 0.03}
lights:
  sun: {type: sun, direction: [0.55, -0.5, 0.67], angle: 0.5, color: {kelvin: 4300}, intensity: 2.4}
fog: {density: 0.012, anisotropy: 0.3, distance: 22}
vars:
  stand: &stand {shape: cylinder, radius: 0.3, height: 0.2, material: {type: pbr, color: "#e3b160", metallic: 1, roughness: 0.3}}
objects:
  bench: {shape: plane, material: {color: {checker: [0.42, 0.3], size: 0.75}}}
  ball: {shape: sphere, position: [-4.4, 1.2, -0.6], material: {type: glass, ior: 1.33}}
  stand1: {<<: *stand, position: [-4.4, 0.1, -0.6]}
  stand2: {<<: *stand, position: [-1.7, 0.1, -0.6]}
  stand3: {<<: *stand, position: [1, 0.1, -0.6]}
  stand4: {<<: *stand, position: [3.7, 0.1, -0.6]}
fields:
  luneburg: {type: luneburg, position: [-1.7, 1.2, -0.6]}
  radial: {type: radial, metric: grin, amplitude: 0.3, position: [1, 1.2, -0.6]}
  rod: {type: rod, position: [3.7, 1.2, -0.6], rotation: [30, 39.4, 0], radius: 0.8, length: 1.2, n0: 1.6, g: 0.5}
