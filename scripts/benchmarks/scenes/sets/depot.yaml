include: [common.yaml]
render: {samples: 8, bounces: 2}
objects:
  set: {material: {color: 0.6}}
