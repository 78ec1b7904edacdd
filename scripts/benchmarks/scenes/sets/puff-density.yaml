bakes:
  lumps: {type: noise, size: [72, 72, 72], bounds: {min: [-1.3, -1.3, -1.3], max: [1.3, 1.3, 1.3]}, frequency: 2.5, octaves: 2}
  density: {type: math, expr: "smoothstep(0.95, 0.8, length(p) + 0.4 * lumps)"}
outputs:
  - {path: puff.vdb, bake: density}
