include: [../../scenes/room.yaml]
render: {size: [96, 54], samples: 4}
outputs: [{path: $scene.exr}]
