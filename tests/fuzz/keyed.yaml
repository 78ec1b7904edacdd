# Variables, anchors, merges and keyed values, for the scene fuzzer to start from.
vars: {seed: 1, side: [4, 4], take: "1$frame"}
frames: {range: 1-47x2, fps: 24}
bakes:
  a: &noise {type: noise, size: $side, seed: $seed, remap: {0: 1, 1: 0}}
  b: {<<: *noise, seed: $take, modulate: a, amplitude: {keys: {0: 1, 2.5: 2}, ease: smooth, repeat: yes}}
  camp:
    type: scalar
    size: [16, 10]
    walls: [{box: {min: [3, 0], max: [4, 6]}}]
    emitters: {torch: {position: [8.5, 5.5], value: 3}}
outputs:
  - {path: "${scene}_${seed:02}.####.exr", bake: b}
