# yaml-language-server: $schema=../docs/scene.schema.json
# An evening room. The low sun and the sky come in by the window; a paper globe and two lamps add theirs.
camera: {position: [2.45, 1.3, 3.3], look_at: [-0.75, 1.1, -1.2], fov: 44}
render: {size: [704, 396], samples: 224, bounces: 3, clamp: 1.5}
environment: {type: gradient, zenith: [0.25, 0.45, 1], horizon: [0.8, 0.8, 0.9], ground: [0.15, 0.2, 0.1]}
lights:
  sun: {type: sun, direction: [1, -0.42, -0.62], angle: 1, color: {kelvin: 3900}, intensity: 5}
  window: {type: area, position: [-2.59, 1.55, 0.2], direction: [1, 0, 0], size: [2, 1.5], color: {kelvin: 9000}, intensity: 1.5}
  picture: {type: spot, position: [1.3, 2.7, -1.7], direction: [0, -1, -0.75], angle: 70, softness: 0.8, radius: 0.03,
            color: {kelvin: 3000}, intensity: 2.5}
  hall: {type: point, position: [1.6, 2.1, 2.4], radius: 0.3, color: {kelvin: 4200}, intensity: 2.5}
materials:
  plaster: {color: "#ded8cc"}
  paint: {color: "#3d6a70"}
  oak: {type: pbr, color: "#9a6a3e", roughness: 0.4}
  cloth: {color: "#b5542f"}
  brass: {type: pbr, color: "#e3b160", metallic: 1, roughness: 0.25}
vars:
  wall: &wall {shape: box, material: plaster}
  bar: &bar {shape: box, size: [0.05, 1.5, 0.04], material: {color: 0.05}}
  sofa: &sofa {shape: box, material: cloth}
objects:
  floor: {shape: plane, size: [6, 8], material: {type: pbr, roughness: 0.3, color: {checker: ["#b9a88f", "#6d5a48"], size: 0.5}}}
  ceiling: {<<: *wall, size: [6, 0.2, 8], position: [0, 2.9, 0]}
  back: {shape: box, size: [6, 3, 0.2], position: [0, 1.4, -2.6], material: paint}
  front: {<<: *wall, size: [6, 3, 0.2], position: [0, 1.4, 3.9]}
  right: {<<: *wall, size: [0.2, 3, 8], position: [2.9, 1.4, 0]}
  sill: {<<: *wall, size: [0.2, 0.8, 8], position: [-2.7, 0.4, 0]}
  lintel: {<<: *wall, size: [0.2, 0.6, 8], position: [-2.7, 2.6, 0]}
  far_pier: {<<: *wall, size: [0.2, 1.5, 3.2], position: [-2.7, 1.55, -2.4]}
  near_pier: {<<: *wall, size: [0.2, 1.5, 2.8], position: [-2.7, 1.55, 2.6]}
  bar1: {<<: *bar, position: [-2.72, 1.55, -0.3]}
  bar2: {<<: *bar, position: [-2.72, 1.55, 0.2]}
  bar3: {<<: *bar, position: [-2.72, 1.55, 0.7]}
  transom: {<<: *bar, size: [0.05, 0.04, 2], position: [-2.72, 1.75, 0.2]}
  seat: {<<: *sofa, size: [1.9, 0.3, 0.8], position: [0.9, 0.27, -2]}
  backrest: {<<: *sofa, size: [1.9, 0.5, 0.2], position: [0.9, 0.66, -2.32], rotation: [-8, 0, 0]}
  left_arm: {<<: *sofa, size: [0.18, 0.5, 0.85], position: [-0.14, 0.37, -2]}
  right_arm: {<<: *sofa, size: [0.18, 0.5, 0.85], position: [1.94, 0.37, -2]}
  plinth: {shape: box, size: [2.1, 0.12, 0.7], position: [0.9, 0.06, -2], material: oak}
  frame: {shape: box, size: [1.1, 0.8, 0.04], position: [1.3, 1.75, -2.48], material: {color: "#eee6d4"}}
  motif: {shape: disk, radius: 0.26, rotation: [90, 0, 0], position: [1.2, 1.77, -2.455], material: {color: "#d9932b"}}
  top: {shape: cylinder, radius: 0.55, height: 0.04, position: [-0.3, 0.5, -0.2], material: oak}
  leg: {shape: cylinder, radius: 0.04, height: 0.48, position: [-0.3, 0.24, -0.2], material: brass}
  foot: {shape: cylinder, radius: 0.28, height: 0.02, position: [-0.3, 0.01, -0.2], material: brass}
  orb: {shape: sphere, radius: 0.12, position: [-0.45, 0.64, -0.1], material: brass}
  book: {shape: box, size: [0.22, 0.04, 0.3], rotation: [0, 25, 0], position: [-0.08, 0.54, -0.25], material: {color: "#27405e"}}
  pole: {shape: cylinder, radius: 0.012, height: 1.4, position: [-1.9, 0.7, -1.95], material: brass}
  base: {shape: cylinder, radius: 0.16, height: 0.02, position: [-1.9, 0.01, -1.95], material: brass}
  globe: {shape: sphere, radius: 0.19, position: [-1.9, 1.58, -1.95], material: {type: emissive, color: {kelvin: 2700}, intensity: 5}}
outputs:
  - {path: $scene.png, exposure: 0.7}
