include: [../../scenes/village.yaml]
frames: {range: "2"}
bakes: {wind: {size: [24, 6, 16]}}
outputs: [{path: village.vf, bake: wind}]
