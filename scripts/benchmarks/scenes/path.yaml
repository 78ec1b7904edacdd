bakes:
  way:
    type: path
    size: [2048, 2048]
    goals: [{position: [1024.5, 1024.5]}]
    walls:
      - {box: {min: [500, 0], max: [540, 1400]}}
      - {box: {min: [1400, 700], max: [1440, 2048]}}
      - {position: [1000, 400], radius: 150}
outputs:
  - {path: way.npy, bake: way}
