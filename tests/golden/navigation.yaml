include: [../../scenes/navigation.yaml]
bakes: {clearance: {size: [128, 80]}, way: {size: [128, 80]}}
outputs: [{path: navigation.png, bake: field}]
