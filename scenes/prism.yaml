# yaml-language-server: $schema=../docs/scene.schema.json
# A white beam through a prism of very dense flint, in mist. The fainter beams are what each face reflects.
camera: {position: [0.75, 5.8, 4.3], look_at: [0.6, 0, 0.35], fov: 23}
render: {size: [1280, 640], samples: 192, bounces: 0}
environment: {type: gradient, zenith: [0.03, 0.04, 0.07], horizon: [0.3, 0.36, 0.5], ground: 0.01}
lights:
  white: {type: beam, position: [-2.95, 0.42, 1.43], direction: [0.883, -0.055, -0.469], radius: 0.035, intensity: 3200}
  moon: {type: sun, direction: [0.3, -1, 0.5], angle: 6, color: [0.4, 0.55, 1], intensity: 0.45}
fog: {density: 0.5, falloff: 1.5}
objects:
  table: {shape: plane, material: {color: 0.3}}
  prism: {shape: mesh, path: prism.obj, scale: 1.2, position: [0, 0.002, 0.1], material: {type: glass, ior: 1.7, abbe: 9}}
