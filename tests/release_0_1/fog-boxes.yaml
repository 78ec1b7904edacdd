include: [scenes/fog-boxes.yaml]
render: {size: [96, 54], samples: 2}
fog: {froxels: [32, 18, 64]}
outputs: [{path: $scene.exr}]
