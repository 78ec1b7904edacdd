# yaml-language-server: $schema=../docs/scene.schema.json
# A cumulus under the sky. Light scatters in it many times, which is what makes a cloud white.
camera: {position: [0, -0.5, 7.5], look_at: [0, 0.85, 0], fov: 25}
render: {size: [704, 396], samples: 56, bounces: 0}
environment: {type: gradient, zenith: [0, 0.02, 0.3], horizon: [0.12, 0.27, 0.6], ground: [0.1, 0.12, 0.15]}
lights:
  sun: {type: sun, direction: [-1, -0.7, -0.6], color: {kelvin: 5400}, intensity: 4.6}
vars:
  cells: [224, 112, 128]
  puff: &puff {shape: sphere, visible: false, shadow: false}
objects:
  a: {<<: *puff, radius: 0.8, position: [-0.1, 0.7, 0]}
  b: {<<: *puff, radius: 0.55, position: [0.25, 1.45, -0.1]}
  c: {<<: *puff, radius: 0.6, position: [1, 0.45, 0.15]}
  d: {<<: *puff, radius: 0.55, position: [-1.05, 0.4, 0.1]}
  e: {<<: *puff, radius: 0.32, position: [-1.7, 0.25, 0]}
  f: {<<: *puff, radius: 0.33, position: [1.7, 0.25, 0]}
bakes:
  body: {type: distance, objects: [a, b, c, d, e, f], size: $cells, bounds: &box {min: [-2.4, -0.15, -1.37], max: [2.4, 2.25, 1.37]}}
  billows: {type: noise, noise: worley, size: $cells, bounds: *box, frequency: 2.2, octaves: 4, gain: 0.5, warp: 0.2}
  cumulus: {type: math, expr: "smoothstep(0.03, -0.03, body + 0.36 * billows - 0.03) * smoothstep(0, 0.2, p.y - 0.15 * billows)"}
fog:
  anisotropy: 0.3
  bounces: 10
  ambient: [0.07, 0.08, 0.1]
  volumes:
    cloud: {bake: cumulus, density: 11}
