include: [../../scenes/campfire.yaml]
render: {size: [96, 54], samples: 2}
fog: {froxels: [32, 18, 64]}
bakes: {wind: {size: &cells [18, 30, 18]}, embers: {size: *cells}}
outputs: [{path: $scene.exr}]
