include: [../../scenes/cloud.yaml]
render: {size: [96, 54], samples: 2}
vars: {cells: [56, 28, 32]}
outputs: [{path: $scene.exr}]
