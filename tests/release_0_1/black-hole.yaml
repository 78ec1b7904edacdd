include: [scenes/black-hole.yaml]
render: {size: [96, 54], samples: 2}
outputs: [{path: $scene.exr}]
