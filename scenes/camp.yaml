# yaml-language-server: $schema=../docs/scene.schema.json
# At dusk a torch is carried over a stick, which catches, and on to a hedge, which burns bush by bush.
frames: {range: 1-24, fps: 1}

bakes:
  camp:
    type: scalar
    size: [16, 10]
    mode: ticks
    ticks: time
    tick_rate: 5
    layers:
      light:
        clamp: [0, 10]
        ambient: {keys: {0: 0.8, 8: -0.2, 18: -0.2, 24: 0.8}, repeat: true}  # day, night, day
      heat: {clamp: [0, 99]}
    walls: [{box: {min: [5, 0], max: [6, 5]}}]
    emitters:
      torch:
        position: {keys: {0: [1.5, 1.5], 4: [2.5, 7.5], 9: [8.5, 7.5], 14: [1.5, 8.5]}}
        value: {light: 3, heat: 1}
    receptors:
      stick: {position: [2.5, 5.5], layer: heat, becomes: {value: {light: 3, heat: 1}}}
      south: &bushes
        box: {min: [8, 7], max: [15, 8]}
        layer: heat
        becomes: {value: {light: 3, heat: 5}, lasts: 3}
      east: {<<: *bushes, box: {min: [14, 1], max: [15, 7]}}
      north: {<<: *bushes, box: {min: [8, 1], max: [14, 2]}}

outputs:
  - {path: camp-heat.png, bake: camp.heat, flipbook: true, colormap: magma, preview: true, range: [0, 5]}
  - {path: camp-darkness.png, bake: camp.light.opacity, flipbook: true}
  - {path: "camp/receptors.##.json", bake: camp.receptors}
