# yaml-language-server: $schema=../docs/scene.schema.json
# A river's flow map from a painted mask: black is land, green is where the water comes in, and red is where
# it leaves. The texture holds the flow in red and green, foam in blue, and the water's extent in alpha.
bakes:
  water:
    type: flow
    size: &cells [512, 256]
    bounds: &reach {min: [0, 0], max: [64, 32]}
    walls: &land [{image: rapids-mask.png, color: "#000000"}]
    inlets: [{image: rapids-mask.png, color: "#00ff00", velocity: [1.5, 0]}]
    outlets: [{image: rapids-mask.png, color: "#ff0000"}]
  # Foam is whipped up where fast water passes land, and drifts downstream in streaks.
  shore: {type: distance, size: *cells, bounds: *reach, regions: *land}
  bubbles: {type: noise, size: *cells, bounds: *reach, frequency: 1.5, octaves: 2}
  spray: {type: math, expr: "smoothstep(1.4, 2.6, length(water)) * (1 - smoothstep(0, 0.8, shore)) * (0.7 + bubbles)"}
  foam: {type: advect, bake: spray, by: water, duration: 6}
  texture: {type: math, expr: "pack(water.x / 8 + 0.5, water.y / 8 + 0.5, foam, 1 - water.walls)"}
outputs:
  - {path: rapids.png, bake: texture}
  - {path: rapids-preview.png, bake: water, preview: true}
