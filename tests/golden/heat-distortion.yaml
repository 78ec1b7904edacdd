include: [../../scenes/heat-distortion.yaml]
frames: {range: 1-4}
render: {size: [48, 48]}
