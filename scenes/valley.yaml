# yaml-language-server: $schema=../docs/scene.schema.json
# Height fog pools between hills at sunrise. It dims the sun too, so its depths are blue.
camera: {position: [0, 95, 500], look_at: [0, 45, -300], fov: 28}
render: {size: [960, 540], samples: 16, bounces: 1}
environment: {type: gradient, zenith: [0, 0.05, 0.6], horizon: [0.75, 0.5, 0.42], ground: 0.1, intensity: 0.8}
lights:
  sun: {type: sun, direction: [-0.45, -0.17, 0.87], angle: 0.5, color: [1, 0.6, 0.3], intensity: 4}
fog: {density: 0.011, falloff: 0.045, anisotropy: 0.5, ambient: [0.14, 0.17, 0.3], dims_sun: true}
vars:
  hill: &hill {shape: mesh, path: pyramid.obj, material: {color: "#31452f"}}
objects:
  ground: {shape: plane, material: {color: "#31452f"}}
  h1: {<<: *hill, position: [-130, 0, 120], scale: [130, 85, 110], rotation: [0, 30, 0]}
  h2: {<<: *hill, position: [190, 0, 0], scale: [170, 100, 120], rotation: [0, -20, 0]}
  h3: {<<: *hill, position: [-20, 0, -260], scale: [150, 72, 110], rotation: [0, 50, 0]}
  h4: {<<: *hill, position: [-380, 0, -480], scale: [280, 135, 200], rotation: [0, 15, 0]}
  h5: {<<: *hill, position: [330, 0, -800], scale: [260, 175, 220], rotation: [0, 40, 0]}
  h6: {<<: *hill, position: [-150, 0, -1500], scale: [420, 170, 300], rotation: [0, 25, 0]}
  h7: {<<: *hill, position: [1000, 0, -2200], scale: [600, 240, 400], rotation: [0, 60, 0]}
  h8: {<<: *hill, position: [-1100, 0, -2900], scale: [800, 250, 500], rotation: [0, 35, 0]}
