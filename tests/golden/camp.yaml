include: [../../scenes/camp.yaml]
outputs: [{path: camp-heat.png, bake: camp.heat, flipbook: true, range: [0, 6]}]
