include: [../../scenes/stove.yaml]
bakes: {warmth: {size: [48, 20, 32]}}
outputs: [{path: stove.exr, bake: warmth, precision: half}, {path: stove.json, bake: warmth.receptors}]
