# yaml-language-server: $schema=../docs/scene.schema.json
# A black hole that spins at 0.9 of the limit. Its shadow is flattened on the left, where the gas comes toward us
# and so looks brighter and bluer. The gas glows as a black body that is hottest at the innermost stable orbit.
camera: {position: [0, 6.5, 58], look_at: [-0.5, 0, 0], up: [0.12, 1, 0], fov: 21}
render: {size: [1280, 640], samples: 16}
environment: {type: stars, count: 150000, size: 0.05, galaxy: 0.04, rotation: 20}
fields:
  hole: {type: kerr, mass: 1, spin: 0.9, outer_radius: 400}
bakes:
  # Noise that is read across its stripes, by the distance from the hole, draws the gas out into rings.
  clumps: {type: noise, size: [1400, 1400], bounds: {min: [-19, -19], max: [19, 19]}, frequency: 0.4, octaves: 5, gain: 0.6}
  gas:
    type: math
    expr: >
      (1.28 / max(length(p), 1.28)) ^ 0.6 * smoothstep(19, 11, length(p))
      * (1 + 0.2 * clumps + 0.06 * sin(5 * length(p) + 4 * clumps) + 0.04 * sin(12 * length(p) + 7 * clumps))
objects:
  disk:
    shape: disk
    radius: 18
    inner_radius: 1.28
    material:
      type: emissive
      orbits: hole
      color: {bake: gas, ramp: {0: 0, 0.12: [0.02, 0.002, 0], 0.22: [0.25, 0.05, 0.003], 0.4: [1.5, 0.7, 0.22], 1: [9, 8, 7]}}
