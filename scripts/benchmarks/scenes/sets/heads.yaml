include: [common.yaml]
render: {bounces: 5}
environment: {type: image, path: sky.exr, rotation: -90}
objects:
  set: {materials: {grey: {color: 0.6}}}
