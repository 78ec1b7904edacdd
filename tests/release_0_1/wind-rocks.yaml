include: [scenes/wind-rocks.yaml]
bakes: {wind: {size: [16, 4, 16]}}
outputs: [{path: wind-rocks.fga, bake: wind}, {path: wind-rocks.vf, bake: wind}]
