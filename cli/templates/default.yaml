# Two lenses in the sun: one of glass, and one with no surface.
# Try it with `fieldbake render FILE --preview --watch`.
# +Y is up; units are metres, seconds and degrees. `fieldbake schema --markdown` lists every key.
camera: {position: [0.7, 1.9, 6.4], look_at: [0, 0.8, 0], fov: 32}
render: {size: [800, 450], samples: 48, caustics: true}

# A colour is a number, linear [r, g, b], or "#rrggbb" in quotes.
environment: {type: gradient, zenith: "#3f7ad6", horizon: "#b9d6f5", ground: "#1c4f96", intensity: 0.8}
lights:
  sun: {type: sun, direction: [-0.7, -0.75, 0.55], color: "#ffe9c8", intensity: 3.2, angle: 0.5}

objects:
  floor: {shape: disk, radius: 7, material: {color: {checker: ["#e3ddd0", "#77808c"], size: 0.7}}}
  ball: {shape: sphere, radius: 0.6, position: [-2.1, 0.6, -0.6], material: {color: "#e0603c"}}
  marble: {shape: sphere, radius: 0.6, position: [2.2, 0.6, -0.2], material: {type: glass, color: "#c4f3f0"}}

# Fields bend the light that passes through them. Try `fisheye` or `eaton` here.
fields:
  lens: {type: luneburg, radius: 0.9, position: [0, 1, 0]}

# The extension picks the format; $scene is this file's name without its own.
outputs:
  - {path: $scene.png}
  - {path: $scene.exr, passes: [color, depth]}
