include: [../../scenes/smoke.yaml]
render: {size: [64, 64], samples: 2}
bakes: {wind: {size: &cells [24, 31, 24]}, source: {size: *cells}}
outputs: [{path: $scene.exr}]
