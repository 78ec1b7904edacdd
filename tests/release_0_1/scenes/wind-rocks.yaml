# A gusty breeze over level ground and round three rocks, as a volume for Unreal and for Unity.
objects:
  ground: {shape: plane}
  boulder: {shape: sphere, radius: 2.6, position: [-4, 1.5, 0.5], scale: [1.2, 1, 1]}
  pillar: {shape: cylinder, radius: 1, height: 6, position: [4, 3, -4]}
  slab: {shape: box, size: [3, 5, 2], position: [4.5, 2.5, 4], rotation: [0, 35, 0]}
bakes:
  wind:
    type: curl
    size: [96, 24, 96]
    bounds: {min: [-12, 0, -12], max: [12, 6, 12]}
    octaves: 2
    flow: [3, 0, 0]
    rms_speed: 1.2 # of the gusts
    obstacles: [ground, boulder, pillar, slab]
    obstacle_range: 2.5
outputs:
  - {path: wind-rocks.fga, bake: wind}
  - {path: wind-rocks.vf, bake: wind}
  - {path: wind-rocks.png, bake: wind, preview: true}
