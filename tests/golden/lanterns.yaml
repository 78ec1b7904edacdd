include: [../../scenes/lanterns.yaml]
bakes: {light: {size: [128, 80]}, clearance: {size: [128, 80]}}
outputs: [{path: lanterns.png, bake: texture}]
