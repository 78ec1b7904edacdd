# Gusty wind that flows round a rock and has no sources or sinks, as a volume for a particle system.
# Run `fieldbake bake FILE`; add `-D seed=7` for other gusts.
vars: {seed: 1}

objects:
  ground: {shape: plane}
  rock: {shape: sphere, radius: 2.6, position: [-1, 1.5, 0]}

bakes:
  wind:
    type: curl
    size: [64, 16, 64] # cells; two numbers make a 2D flow map
    bounds: {min: [-10, 0, -10], max: [10, 5, 10]} # metres, +Y up
    seed: $seed
    frequency: 0.25 # eddies a metre
    octaves: 2
    rms_speed: 1.5 # of the gusts, in metres a second
    flow: [2, 0, 0] # the steady breeze
    obstacles: [ground, rock]

# The extension picks the format, and with it the engine's axes. .vdb, .dds, .exr and .npy work too.
outputs:
  - {path: $scene.fga, bake: wind} # Unreal
  - {path: $scene.vf, bake: wind} # Unity
  - {path: $scene.png, bake: wind, preview: true, axes: blender} # to look at: the middle slice, from above
