include: [../../scenes/lasers.yaml]
render: {size: [128, 48], samples: 2, photons: 4096}
outputs: [{path: $scene.exr}]
