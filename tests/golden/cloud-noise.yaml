include: [../../scenes/cloud-noise.yaml]
vars: {cells: [24, 24, 6]}
outputs: [{path: cloud-noise.png, bake: cloud}]
