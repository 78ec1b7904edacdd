# A wind of 5 m/s meets a wall of 14 x 4 x 1 m, with a door 2.5 m wide and 3 m high.
bakes:
  wind:
    type: flow
    size: [80, 24, 80]
    bounds: {min: [-20, 0, -20], max: [20, 12, 20]}
    flow: [5, 0, 0]
    walls:
      - {box: {min: [-0.5, 0, -7], max: [0.5, 4, -1.25]}}
      - {box: {min: [-0.5, 0, 1.25], max: [0.5, 4, 7]}}
      - {box: {min: [-0.5, 3, -1.25], max: [0.5, 4, 1.25]}}
outputs: [{path: wind.npy, bake: wind}]
