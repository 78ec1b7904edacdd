# A black hole bends the far side of its disk over and under itself, and smears the stars behind it.
# Change a variable with `fieldbake render FILE -D height=12`, or sweep it with `--each`.
vars: {height: 3.5}

camera: {position: [0, $height, 42], look_at: [0, 0, 0], up: [0.15, 1, 0], fov: 30}
render: {size: [800, 450], samples: 6, bounces: 0}
environment: {type: stars}

# Any number of fields may overlap. `type: radial` makes one from a falloff curve of your own.
fields:
  hole: {type: schwarzschild, mass: 1, outer_radius: 60}

# A bake is a grid computed before the picture. This one is the distance from the middle of the disk.
bakes:
  radius: {type: distance, objects: [middle], size: [256, 256], bounds: {min: [-17, -17], max: [17, 17]}}

objects:
  middle: {shape: sphere, radius: 0.01, visible: false}
  disk:
    shape: disk
    inner_radius: 5
    radius: 16
    material:
      type: emissive
      intensity: 2.5
      color: {bake: radius, ramp: {5: "#fff4dc", 7: "#ffb457", 10: "#b8480f", 13: "#521505", 16: "#0a0201"}}

outputs:
  - {path: $scene.png}
  # For a compositor or an engine: where each pixel should look in an undistorted picture.
  - {path: $scene-distortion.exr, passes: [stmap, deflection]}
