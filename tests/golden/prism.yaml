include: [../../scenes/prism.yaml]
render: {size: [96, 48], samples: 2, photons: 16384}
outputs: [{path: $scene.exr}]
