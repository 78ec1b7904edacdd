# A lens of graded index on a chequered floor. Try it with `fieldbake render FILE --preview --watch`.
# +Y is up; units are metres, seconds and degrees. `fieldbake schema --markdown` lists every key.
camera: {position: [0.7, 1.9, 6.4], look_at: [0, 0.8, 0], fov: 32}
render: {size: [800, 450], samples: 16}

# A colour is a number, linear [r, g, b], or "#rrggbb" in quotes.
environment: {type: gradient, zenith: "#3f7ad6", horizon: "#b9d6f5", ground: "#1c4f96", intensity: 0.8}
lights:
  sun: {type: sun, direction: [-0.8, -1.1, -0.8], color: "#ffe9c8", intensity: 3.2, angle: 3}

objects:
  floor: {shape: disk, radius: 7, material: {color: {checker: ["#e3ddd0", "#77808c"], size: 0.7}}}
  ball: {shape: sphere, radius: 0.6, position: [-2.1, 0.6, -0.6], material: {color: "#e0603c"}}
  block: {shape: box, position: [2.2, 0.5, -0.8], rotation: [0, 30, 0], material: {color: "#46a5ad"}}

# Fields bend the rays that pass through them. Try `fisheye` or `eaton` here.
fields:
  lens: {type: luneburg, radius: 0.9, position: [0, 1, 0]}

# The extension picks the format; $scene is this file's name without its own.
outputs:
  - {path: $scene.png}
  - {path: $scene.exr, passes: [color, depth]}
