# yaml-language-server: $schema=../docs/scene.schema.json
# A light map and a scent map from one painted mask: black is rock, orange a torch, cyan the player.
bakes:
  dungeon:
    type: scalar
    size: [512, 320]
    bounds: {min: [0, 0], max: [64, 40]}
    layers:
      light: {decay_length: 6, ambient: 0.05}
      scent: {}
    walls: [{image: dungeon-mask.png, invert: true}]
    emitters:
      torches: {image: dungeon-mask.png, color: "#ffa000", value: {light: 1.2}}
      player: {image: dungeon-mask.png, color: "#00ffff", value: {scent: 1}}
      # Scent flows from the player to this draught, so its gradient is a way to the player.
      draught: {position: [3, 10], radius: 0.5, value: {scent: -1}}

outputs:
  - {path: dungeon-light.png, bake: dungeon.light, colormap: magma, preview: true}
  - {path: dungeon-darkness.png, bake: dungeon.light.opacity}  # black with alpha, to lay over the level
  - {path: dungeon-chase.png, bake: dungeon.scent.gradient, preview: true, range: [0, 0.05]}
  - {path: dungeon-chase.exr, bake: dungeon.scent.gradient}
