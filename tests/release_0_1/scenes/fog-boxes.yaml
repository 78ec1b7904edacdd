# Two boxes that glow alike. Through fog of density 0.012, the one 8 m away keeps exp(-0.096) = 91% of its
# light, and the one 120 m away keeps exp(-1.44) = 24%.
camera: {position: [0, 1.5, 0], look_at: [0, 2.2, -10], fov: 30}
render: {size: [960, 540], samples: 16, bounces: 0}
lights:
  moon: {type: sun, direction: [0.4, -0.5, 0.8], color: [0.5, 0.65, 1], intensity: 0.5}
fog: {density: 0.012, anisotropy: 0.4, ambient: [0.01, 0.015, 0.03]}
materials:
  glow: {type: emissive, color: "#ff8a2b", intensity: 1.2}
objects:
  ground: {shape: plane, material: {color: {checker: [0.5, 0.25], size: 2}}}
  near: {shape: box, position: [-1.5, 1, -8.5], material: glow}
  far: {shape: box, position: [22, 7.5, -127.5], size: 15, material: glow}
