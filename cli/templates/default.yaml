# A lens of graded index on a chequered floor. Try it with `fieldbake render FILE --preview --watch`.
# +Y is up; units are metres, seconds and degrees. `fieldbake schema --markdown` lists every key.
camera: {position: [0, 1.7, 6], look_at: [0, 0.9, 0], fov: 32}
render: {size: [800, 450], samples: 16}

# A colour is a number, linear [r, g, b], or "#rrggbb" in quotes.
environment: {type: gradient, zenith: "#4f7fc4", horizon: "#e6dccd", ground: "#6b655c", intensity: 0.7}
lights:
  sun: {type: sun, direction: [-1, -1.1, -0.5], color: "#fff1dc", intensity: 2.4, angle: 3}

objects:
  floor: {shape: plane, material: {color: {checker: ["#d9d4c8", "#5c6672"], size: 1}}}
  ball: {shape: sphere, radius: 0.6, position: [-2.1, 0.6, -0.6], material: {color: "#d9532c"}}
  block: {shape: box, position: [2.2, 0.5, -0.8], rotation: [0, 30, 0], material: {color: "#2f8f9d"}}

# Fields bend the rays that pass through them. Try `fisheye` or `eaton` here.
fields:
  lens: {type: luneburg, radius: 0.9, position: [0, 1, 0]}

# The extension picks the format; $scene is this file's name without its own.
outputs:
  - {path: $scene.png}
  - {path: $scene.exr, passes: [color, depth]}
