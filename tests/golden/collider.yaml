include: [../../scenes/collider.yaml]
bakes: {shrine: {size: 16, fit: 1}}
outputs: [{path: collider.vf, bake: shrine, units: box}]
