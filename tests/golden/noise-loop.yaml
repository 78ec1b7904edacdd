include: [../../scenes/noise-loop.yaml]
bakes: {ripples: {size: [32, 32]}}
