# yaml-language-server: $schema=../docs/scene.schema.json
# From the left: a glass ball, a Luneburg lens, Maxwell's fisheye, an Eaton lens (which looks back at you)
# and a gradient-index rod. Only the first has a surface.
camera: {position: [0, 3, 13.8], look_at: [0, 1.25, 0], fov: 27, aperture: 0.1}
render: {size: [1280, 540], samples: 48}
environment: {type: gradient, zenith: [0.25, 0.35, 0.6], horizon: [0.6, 0.6, 0.62], ground: 0.2}
lights:
  key: {type: sun, direction: [0.5, -0.9, -0.6], angle: 8, color: [1, 0.93, 0.82], intensity: 2.2}
vars:
  stand: &stand {shape: cylinder, radius: 0.55, height: 0.3, material: brass}
materials:
  brass: {type: pbr, color: "#e3b160", metallic: 1, roughness: 0.3}
objects:
  bench: {shape: plane, material: {color: {checker: [0.55, 0.2]}}}
  chart: {shape: plane, size: [30, 10], rotation: [90, 0, 0], position: [0, 5, -5],
          material: {color: {checker: ["#16344a", "#2f7fa8"], size: 1.5}}}
  behind_you: {shape: plane, size: [40, 12], rotation: [90, 0, 0], position: [0, 6, 16], shadow: false,
               material: {type: emissive, color: {checker: ["#f2542d", "#fff3d6"], size: 0.6}}}
  ball: {shape: sphere, position: [-5.2, 1.3, 0], material: {type: glass}}
  stand1: {<<: *stand, position: [-5.2, 0.15, 0]}
  stand2: {<<: *stand, position: [-2.6, 0.15, 0]}
  stand3: {<<: *stand, position: [0, 0.15, 0]}
  stand4: {<<: *stand, position: [2.6, 0.15, 0]}
  stand5: {<<: *stand, position: [5.2, 0.15, 0]}
fields:
  luneburg: {type: luneburg, position: [-2.6, 1.3, 0]}
  fisheye: {type: fisheye, position: [0, 1.3, 0]}
  eaton: {type: eaton, position: [2.6, 1.3, 0]}
  rod: {type: rod, position: [5.2, 1.2, 0], rotation: [0, -5, 0], radius: 0.9, length: 1.8, n0: 1.6, g: 0.4}
