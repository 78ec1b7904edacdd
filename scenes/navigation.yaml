# yaml-language-server: $schema=../docs/scene.schema.json
# A flow field from a painted mask: every cell points along the way to the cyan player, and keeps off the walls.
bakes:
  clearance:
    type: distance
    size: &cells [512, 320]
    bounds: &level {min: [0, 0], max: [64, 40]}
    regions: &rock [{image: dungeon-mask.png, color: "#000000"}]
  effort: {type: math, expr: "mix(3, 1, smoothstep(0, 1, clearance))"}
  way:
    type: path
    size: *cells
    bounds: *level
    walls: *rock
    goals: [{image: dungeon-mask.png, color: "#00ffff"}]
    cost: effort
  # Red and green steer, and blue is how far there is to go, up to 128 m.
  field:
    type: math
    expr: pack(way.direction.x * 0.5 + 0.5, way.direction.y * 0.5 + 0.5, clamp(way / 128, 0, 1))
outputs:
  - {path: navigation.png, bake: field, bits: 16}
  - {path: navigation-distance.png, bake: way, preview: true, colormap: magma}
  - {path: navigation-flow.png, bake: way.direction, preview: true, range: [0, 1.6]}
