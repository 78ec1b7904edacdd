bakes:
  a: &noise {type: noise, size: [256, 256, 256]}
  b: {<<: *noise, seed: 1}
  c: {<<: *noise, seed: 2}
  result: {type: math, expr: "sqrt(abs(a * b + c)) * 0.5 + max(a, b) * (c - 0.25)"}
outputs:
  - {path: a.npy, bake: a}
  - {path: b.npy, bake: b}
  - {path: c.npy, bake: c}
  - {path: result.npy, bake: result}
