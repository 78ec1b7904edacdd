# yaml-language-server: $schema=../docs/scene.schema.json
# A white beam through a prism of very dense flint, in mist. The fainter beams are what each face reflects.
camera: {position: [0.75, 5.4, 4.3], look_at: [0.75, 0, 0.75], fov: 27}
render: {size: [1280, 640], samples: 32}
environment: {type: gradient, zenith: [0.01, 0.014, 0.025], horizon: [0.25, 0.3, 0.42], ground: 0.01}
lights:
  white: {type: beam, position: [-2.95, 0.42, 1.43], direction: [0.883, -0.055, -0.469], radius: 0.035, intensity: 900}
fog: {density: 0.5, falloff: 1.5}
objects:
  table: {shape: plane, material: {color: 0.12}}
  prism: {shape: mesh, path: prism.obj, scale: 1.2, position: [0, 0.002, 0.1], material: {type: glass, ior: 1.7, abbe: 9}}
