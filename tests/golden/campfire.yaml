include: [../../scenes/campfire.yaml]
render: {size: [96, 54], samples: 2}
bakes:
  fire: {size: [24, 30, 18], warmup: 1.5}
  licks: {size: [16, 16, 12]}
  heat: {size: [22, 32, 12]}
  scatter: {size: [75, 75]}
  sparks: {size: [75, 75, 1]}
  grain: {size: [32, 16, 32]}
  cracks: {size: [16, 16, 16]}
outputs: [{path: $scene.exr}]
