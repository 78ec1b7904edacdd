# yaml-language-server: $schema=../../../docs/scene.schema.json
# So little work that starting and stopping are all that is timed.
bakes:
  light:
    type: scalar
    size: [16, 10]
    emitters:
      torch: {position: [8.5, 5.5], value: 1}
outputs:
  - {path: startup.npy, bake: light}
