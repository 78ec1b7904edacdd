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
  bubbles: {type: noise, size: *cells, bounds: *reach, frequency: 2.8, octaves: 2}
  churn: {type: math, expr: "smoothstep(0.8, 3, length(water)) * (0.35 + 0.65 * smoothstep(1.5, 0, shore))"}
  spray: {type: math, expr: "smoothstep(0, 0.5, bubbles + churn - 0.52)"}
  trails: {type: advect, bake: spray, by: water, duration: 4}
  foam: {type: math, expr: "trails^2 * smoothstep(-0.9, 0.3, bubbles)"}
  texture: {type: math, expr: "pack(water.x / 8 + 0.5, water.y / 8 + 0.5, foam, 1 - water.walls)"}
  # What a water shader might make of it.
  depths: {type: math, expr: "mix(pack(0.3, 0.62, 0.6), pack(0.03, 0.27, 0.4), smoothstep(-0.5, 3.5, shore))"}
  meadow: {type: math, expr: "mix(pack(0.72, 0.66, 0.5), pack(0.24, 0.36, 0.18), smoothstep(0.3, 1.6, bubbles - shore))"}
  look: {type: math, expr: "mix(meadow * (1 + 0.15 * bubbles), mix(depths, 1, foam), smoothstep(-0.15, 0.15, shore))"}
outputs:
  - {path: rapids.png, bake: texture}
  - {path: rapids-look.png, bake: look}
  - {path: rapids-preview.png, bake: water, preview: true}
