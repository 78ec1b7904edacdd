include: [../../scenes/dungeon.yaml]
bakes: {dungeon: {size: [128, 80]}}
outputs: [{path: light.exr, bake: dungeon.light}]
