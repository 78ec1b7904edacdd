# yaml-language-server: $schema=../../../docs/scene.schema.json
# A disk from the innermost stable orbit to 20 M, seen from 10 degrees above its plane. That is a Boyer-Lindquist
# radius r; the ones here are quasi-isotropic, q, with r = q + M + (M^2 - a^2) / 4q.
camera: {position: [0, 17.36481777, 98.48077530], look_at: [0, 0, 0], fov: 26}
render: {size: [1024, 1024], samples: 1}
fields:
  hole: {type: kerr, mass: 1, spin: 0.9, outer_radius: 101}
objects:
  disk: {shape: disk, inner_radius: 1.28389, radius: 18.9975, material: {type: emissive, orbits: hole}}
outputs:
  - {path: thin-disk.exr, passes: [color, redshift], precision: float, compression: none}
