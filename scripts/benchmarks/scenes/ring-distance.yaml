objects:
  ring: {shape: sphere} # the job puts its mesh here
bakes:
  ring: {type: distance, objects: [ring], size: [128, 128, 128], bounds: {min: [-1.6, -1.6, -1.6], max: [1.6, 1.6, 1.6]}}
outputs:
  - {path: ring.npy, bake: ring}
