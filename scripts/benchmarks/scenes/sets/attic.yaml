include: [common.yaml]
render: {bounces: 5}
objects:
  set:
    material: {color: 0.6}
    materials: {red: {color: [0.6, 0.1, 0.05]}, green: {color: [0.15, 0.5, 0.2]}, panel: {type: emissive, intensity: 30}}
