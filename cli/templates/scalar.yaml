# Heat spreads from two fires through the doors of three rooms, and a sensor reports whether it arrives.
# Run `fieldbake bake FILE`.
bakes:
  heat:
    type: scalar
    size: [768, 480] # square cells; three numbers make it 3D
    bounds: {min: [0, 0], max: [16, 10]} # metres, from the picture's top left
    mode: steady # the exact end state; `ticks` shows it spreading
    decay_length: 6 # it fades to 1/e in this distance
    border: insulate
    # A region is a `box`, a `position` and `radius`, an `object`, or an `image` that you paint.
    walls:
      - {box: {min: [6, 0], max: [6.3, 4]}}
      - {box: {min: [6, 5.6], max: [6.3, 10]}}
      - {box: {min: [6, 6.4], max: [12, 6.7]}}
      - {box: {min: [13.5, 6.4], max: [16, 6.7]}}
    emitters:
      hearth: {position: [2.8, 3.2], radius: 0.6, value: 1}
      stove: {position: [13.5, 2], radius: 0.35, value: 0.7}
    receptors:
      sensor: {position: [9, 8.5], threshold: 0.05}

outputs:
  - {path: $scene.png, bake: heat, colormap: magma, preview: true} # to look at
  - {path: $scene.exr, bake: heat}
  - {path: $scene-uphill.exr, bake: heat.gradient} # the way to the nearest fire
  - {path: $scene.json, bake: heat.receptors}
