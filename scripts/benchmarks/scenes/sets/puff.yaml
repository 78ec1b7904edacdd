include: [common.yaml]
render: {samples: 16, bounces: 0}
bakes:
  density: {type: file, path: puff.vdb}
fog:
  bounces: 8
  volumes:
    puff: {bake: density, density: 5, albedo: 0.9}
