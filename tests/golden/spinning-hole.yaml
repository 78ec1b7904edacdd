include: [../../scenes/spinning-hole.yaml]
render: {size: [96, 48], samples: 2}
environment: {count: 2000}
bakes: {clumps: {size: [128, 128]}}
outputs: [{path: $scene.exr}]
