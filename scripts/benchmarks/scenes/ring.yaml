# yaml-language-server: $schema=../../../docs/scene.schema.json
# The floor and the direct light for a ring of triangles, which the mesh job makes.
camera: {position: [0, 2, 2.4], look_at: [0, -0.25, 0], fov: 40}
render: {size: [1920, 1080], samples: 1, bounces: 0}
lights:
  key: {type: sun, direction: [1, -1, -0.3], intensity: 2.5}
  fill: {type: sun, direction: [-0.6, -0.7, -1], intensity: 1}
objects:
  floor: {shape: plane, position: [0, -0.5, 0]}
outputs:
  - {path: ring.exr}
