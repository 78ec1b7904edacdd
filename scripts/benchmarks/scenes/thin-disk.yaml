# yaml-language-server: $schema=../../../docs/scene.schema.json
# A disk from 6 M to 20 M, seen from 10 degrees above its plane. Those are Schwarzschild radii R;
# the ones here are isotropic, with R = r (1 + M / 2r)^2.
camera: {position: [0, 17.36481777, 98.48077530], look_at: [0, 0, 0], fov: 26}
render: {size: [1024, 1024], samples: 1}
fields:
  hole: {type: schwarzschild, mass: 1, outer_radius: 101}
objects:
  disk: {shape: disk, inner_radius: 4.94948974, radius: 18.98683298, material: {type: emissive}}
outputs:
  - {path: thin-disk.exr, passes: [color], precision: float, compression: none}
