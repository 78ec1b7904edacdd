include: [../../scenes/sunlit-lenses.yaml]
render: {size: [96, 45], samples: 2, photons: 16384}
outputs: [{path: $scene.exr}]
