# yaml-language-server: $schema=../docs/scene.schema.json
# A signed distance field of a shrine, for particles to collide with in Unity's VFX Graph.
# docs/engines.md has the steps to import it.
objects:
  base: {shape: box, size: [3.2, 0.3, 3.2], position: [0, 0.15, 0]}
  left: {shape: cylinder, radius: 0.2, height: 1.7, position: [-1.1, 1.15, 0]}
  right: {shape: cylinder, radius: 0.2, height: 1.7, position: [1.1, 1.15, 0]}
  roof: {shape: mesh, path: pyramid.obj, position: [0, 2, 0], scale: [2, 0.9, 2]}
  orb: {shape: sphere, radius: 0.45, position: [0, 1.05, 0]}
bakes:
  shrine: {type: distance, objects: [base, left, right, roof, orb], size: 96, fit: 8}
  # Rings a fifth of a metre apart, to look at.
  contours: {type: math, expr: "exp(-abs(shrine)) * (3 + cos(10 * pi * shrine)) * mix(0.3, 1, smoothstep(-0.04, 0, shrine))"}
outputs:
  - {path: collider.vf, bake: shrine, units: box}
  - {path: collider.png, bake: contours, preview: true, colormap: magma}
