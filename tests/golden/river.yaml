include: [../../scenes/river.yaml]
bakes: {water: {size: [48, 48]}}
outputs: [{path: river.npy, bake: water}]
