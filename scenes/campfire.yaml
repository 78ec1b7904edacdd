# yaml-language-server: $schema=../docs/scene.schema.json
# A simulated fire at night. Its temperature glows as flame and bends the light behind it, and its draught
# carries smoke and sparks. There is no lamp: the flame lights the smoke and the camp. `--frames 1-48` lets it burn.
camera: {position: [0.2, 0.7, 3.8], look_at: [-0.55, 0.9, 0], fov: 36}
render: {size: [960, 540], samples: 40, bounces: 1, max_distance: 200}
environment: {type: stars, count: 14000, size: 0.1, galaxy: 0, intensity: 0.3}
lights:
  moon: {type: sun, direction: [0.75, -0.6, 0.1], color: [0.3, 0.55, 1], intensity: 0.6}
bakes:
  fire:
    type: smoke
    size: [96, 120, 72]
    bounds: {min: [-0.5, 0, -0.45], max: [0.7, 2.4, 0.45]}
    sources:
      damp1: {position: [0.17, 0.12, 0.08], radius: 0.09}
      damp2: {position: [-0.13, 0.14, -0.1], radius: 0.08}
      dry1: {position: [-0.19, 0.1, 0.08], radius: 0.09, density: 0}
      dry2: {position: [0.06, 0.14, -0.15], radius: 0.11, density: 0}
      dry3: {position: [-0.02, 0.08, 0.13], radius: 0.08, density: 0}
      dry4: {position: [0, 0.3, 0], radius: 0.1, density: 0}
    buoyancy: 5
    cooling: 1.8
    turbulence: 7
    eddy_size: 0.2
    vorticity: 1.5
    wind: [0.08, 0.5, 0]
    border: open
    warmup: 2.33
  # Curl noise adds licks that are finer than the simulation's eddies.
  warmth: {type: blur, bake: fire.temperature, radius: 0.009}
  licks: {type: curl, size: [48, 48, 40], bounds: &hearth {min: [-0.4, 0, -0.35], max: [0.4, 1.4, 0.35]},
          frequency: [16, 7, 16], rms_speed: 1, evolve: 6}
  heat: {type: advect, bake: warmth, by: licks, duration: 0.016, trail: false, size: [88, 128, 48], bounds: *hearth}
  # The tongues are a sheet round the hot gas. Most light comes from the heart, which is compact and so gives little noise.
  tongues: {type: math, expr: "smoothstep(0.25, 0.33, heat) * (1 - 0.75 * smoothstep(0.35, 0.46, heat))"}
  heart: {type: math, expr: "smoothstep(0.5, 0.65, heat)", size: [12, 12, 12],
          bounds: {min: [-0.06, 0.2, -0.1], max: [0.11, 0.41, 0.1]}}
  smoke: {type: math, expr: "smoothstep(0.035, 0.12, fire) * smoothstep(0.25, 0.12, warmth) * smoothstep(0.8, 1.35, p.y)"}
  hot_air: {type: blur, bake: warmth, radius: 0.03, size: [24, 24, 4], bounds: {min: [-0.5, 1.1, -0.1], max: [0.7, 2.4, 0.1]}}
  # Sparks are rising specks on one sheet, drawn out along the draught.
  scatter: {type: noise, noise: worley, size: [300, 300], plane: xy, bounds: {min: [-0.5, 1.1], max: [0.7, 2.4]},
            frequency: 8, offset: {keys: {0: [0, 0], 100: [0, -1200]}}}
  specks: {type: math, expr: "smoothstep(-0.92, -0.975, scatter) * smoothstep(0, 0.07, warmth)"}
  streaks: {type: advect, bake: specks, by: fire.velocity, duration: 0.06}
  sparks: {type: math, expr: streaks, size: [300, 300, 1], bounds: {min: [-0.5, 1.1, 0], max: [0.7, 2.4, 0.01]}}
  grain: {type: noise, size: [128, 64, 128], bounds: {min: [0, 0, 0], max: [1, 1, 1]}, tile: true,
          frequency: [6, 3, 6], octaves: 4, gain: 0.8}
  cracks: {type: noise, noise: worley, size: [48, 48, 48], bounds: {min: [0, 0, 0], max: [0.3, 0.3, 0.3]}, tile: true,
           frequency: [40, 20, 40]}
fields:
  # It stands behind the smoke, since light that crosses a field is not sampled directly.
  haze: {type: grid, bake: hot_air, strength: -0.01, position: &behind [0, 0, -0.6]}
fog:
  bounces: 1
  volumes:
    tongues: {bake: tongues, density: 7, albedo: 0, emission: {bake: heat,
              ramp: {0.25: [0.6, 0.03, 0], 0.35: [1.8, 0.25, 0.005], 0.5: [5, 1.8, 0.1], 0.8: [9, 7, 2.2]}}}
    heart: {bake: heart, density: 4, albedo: 0, emission: {bake: heat, kelvin: [1800, 1910], intensity: 270}}
    sparks: {bake: sparks, position: *behind, density: 10, albedo: 0, emission: [40, 10, 0.5]}
    smoke: {bake: smoke, density: 4.5, albedo: [0.65, 0.8, 0.95], edge_fade: 0.15}
    mist: {shape: box, size: [200, 14, 120], position: [0, 7, -65], density: 0.022, albedo: 0, emission: [0.012, 0.055, 0.13]}
materials:
  earth: {color: {bake: grain, ramp: {-0.3: "#4a4034", 0: "#85745c", 0.3: "#b0a088"}}}
  bark: {color: {bake: grain, space: object, ramp: {-0.25: "#3a2a1e", 0.25: "#a08468"}}}
  stone: {color: {bake: grain, ramp: {-0.3: "#77756f", 0.3: "#c4c0b8"}}}
  charred: {type: pbr, color: 0.04, roughness: 1,
            emission: {bake: cracks, space: object, ramp: {0.25: 0, 0.5: [0.5, 0.03, 0], 0.9: [3, 0.5, 0.02]}}}
vars:
  log: &log {shape: cylinder, radius: 0.045, height: 0.66, material: charred}
  stone: &stone {shape: mesh, path: rock.obj, scale: [0.16, 0.11, 0.13], material: stone}
  grass: &grass {shape: mesh, path: grass.obj, material: {color: "#94b060"}}
  pine: &pine {shape: mesh, path: pine.obj, material: {color: "#3c5038"}}
objects:
  ground: {shape: plane, material: earth}
  tent: {shape: mesh, path: tent.obj, position: [-2.1, 0, -1.9], rotation: [0, 58, 0], material: {color: "#e8c088"}}
  seat: {shape: cylinder, radius: 0.17, height: 1.5, position: [1.35, 0.15, -0.6], rotation: [90, 50, 0], material: bark}
  log1: {<<: *log, position: [0.24, 0.08, 0.15], rotation: [0, -30, 74]}
  log2: {<<: *log, position: [-0.25, 0.08, 0.16], rotation: [0, 30, -73]}
  log3: {<<: *log, position: [0.17, 0.08, -0.2], rotation: [0, 50, 75]}
  log4: {<<: *log, position: [0, 0.07, 0.28], rotation: [0, 80, -78], radius: 0.04}
  log5: {<<: *log, position: [-0.22, 0.08, -0.15], rotation: [0, -35, -74]}
  stone1: {<<: *stone, position: [0.64, 0.06, 0], rotation: [0, 80, 10]}
  stone2: {<<: *stone, position: [0.55, 0.04, 0.36], rotation: [170, 40, 0]}
  stone3: {<<: *stone, position: [0.26, 0.02, 0.6], rotation: [0, 10, -8]}
  stone4: {<<: *stone, position: [-0.12, 0.02, 0.64], rotation: [200, 170, 5]}
  stone5: {<<: *stone, position: [-0.46, 0.04, 0.46], rotation: [0, -35, 195]}
  stone6: {<<: *stone, position: [-0.66, 0.06, 0.1], rotation: [20, 95, 0]}
  stone7: {<<: *stone, position: [-0.6, 0.07, -0.28], rotation: [90, 50, 0]}
  stone8: {<<: *stone, position: [-0.3, 0.06, -0.56], rotation: [0, 200, 0]}
  stone9: {<<: *stone, position: [0.48, 0.07, -0.42], rotation: [70, -40, 12]}
  boulder: {<<: *stone, position: [-2.15, 0.06, 0.45], rotation: [0, 20, 10], scale: [0.36, 0.27, 0.3]}
  grass1: {<<: *grass, position: [-1.7, 0, 0.7]}
  grass2: {<<: *grass, position: [1.5, 0, 0.9], rotation: [0, 70, 0]}
  grass3: {<<: *grass, position: [-0.8, 0, -1.7], rotation: [0, 140, 0]}
  grass4: {<<: *grass, position: [1.1, 0, -1.7], rotation: [0, 200, 0], scale: 1.2}
  grass5: {<<: *grass, position: [-0.5, 0, 1.9], rotation: [0, 260, 0], scale: 0.9}
  grass6: {<<: *grass, position: [-3, 0, -0.2], rotation: [0, 320, 0], scale: 1.2}
  pine1: {<<: *pine, position: [2.6, 0, -5.5], rotation: [0, 0, 0], scale: 0.8}
  pine2: {<<: *pine, position: [-6.4, 0, -5.5], rotation: [0, 50, 0], scale: 0.9}
  pine3: {<<: *pine, position: [-4.2, 0, -13], rotation: [0, 100, 0], scale: 0.62}
  pine4: {<<: *pine, position: [-9, 0, -14], rotation: [0, 150, 0], scale: 0.9}
  pine5: {<<: *pine, position: [3.6, 0, -14], rotation: [0, 200, 0], scale: 0.8}
  pine6: {<<: *pine, position: [-14, 0, -16], rotation: [0, 250, 0], scale: 1}
  pine7: {<<: *pine, position: [-8, 0, -24], rotation: [0, 300, 0], scale: 0.8}
  pine8: {<<: *pine, position: [-13, 0, -21], rotation: [0, 350, 0], scale: 0.7}
  pine9: {<<: *pine, position: [-16, 0, -28], rotation: [0, 40, 0], scale: 1}
  pine10: {<<: *pine, position: [7.5, 0, -27], rotation: [0, 90, 0], scale: 1.1}
  pine11: {<<: *pine, position: [-23, 0, -30], rotation: [0, 140, 0], scale: 1.2}
  pine12: {<<: *pine, position: [-15, 0, -42], rotation: [0, 190, 0], scale: 1}
  pine13: {<<: *pine, position: [-10.5, 0, -44], rotation: [0, 240, 0], scale: 0.9}
  pine14: {<<: *pine, position: [-29, 0, -50], rotation: [0, 290, 0], scale: 1}
  pine15: {<<: *pine, position: [11, 0, -52], rotation: [0, 340, 0], scale: 1.1}
outputs:
  - {path: $scene.png, tonemap: none} # clipping turns the flame from red through yellow to white, as a camera does
  - {path: $scene.exr}
