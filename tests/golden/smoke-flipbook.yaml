include: [../../scenes/smoke-flipbook.yaml]
frames: {range: 1-64x16}
render: {size: [16, 32]}
bakes: {plume: {size: &cells [12, 24, 12]}, fade: {size: *cells}}
