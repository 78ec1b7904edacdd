# yaml-language-server: $schema=../docs/scene.schema.json
# A coloured light map in one RGB texture: torches, a wisp and a well light a dungeon, and its corners darken.
bakes:
  light:
    type: scalar
    size: &cells [512, 320]
    bounds: &level {min: [0, 0], max: [64, 40]}
    decay_length: 3.5
    layers: {r: {}, g: {}, b: {}}
    walls: &rock [{image: dungeon-mask.png, color: "#000000"}]
    emitters:
      torches: {image: dungeon-mask.png, color: "#ffa000", value: {r: 2.4, g: 1, b: 0.25}}
      wisp: {image: dungeon-mask.png, color: "#00ffff", value: {r: 0.2, g: 1.2, b: 2.6}}
      well: {position: [12.5, 36], radius: 0.6, value: {r: 0.3, g: 2, b: 0.7}}
      altar: {position: [59.5, 10], radius: 0.6, value: {r: 1.3, g: 0.3, b: 2.4}}
  clearance: {type: distance, size: *cells, bounds: *level, regions: *rock}
  lit:
    type: math
    expr: pack(light.r, light.g, light.b) * mix(0.4, 1, smoothstep(0, 0.8, clearance))
  # The light rolls off toward 1, and a gamma of 2.2 keeps the dark steps small in 8 bits.
  texture: {type: math, expr: (1 - exp(-lit)) ^ (1 / 2.2)}
outputs:
  - {path: lanterns.exr, bake: lit, precision: half}
  - {path: lanterns.png, bake: texture}
