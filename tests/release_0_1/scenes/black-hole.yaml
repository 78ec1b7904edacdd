# A black hole bends the far side of its disk over the top and under the bottom, and smears the stars.
camera: {position: [0, 5.5, 62], look_at: [0, 0, 0], up: [-0.12, 1, 0], fov: 27}
render: {size: [1280, 720], samples: 16}
environment: {type: stars, count: 150000, size: 0.06, galaxy: 0.05, rotation: 20}
fields:
  hole: {type: schwarzschild, mass: 1, outer_radius: 400}
bakes:
  # Gas is hottest at the inner rim, and drawn out into rings.
  rings:
    type: distance
    objects: [middle]
    size: [1400, 1400]
    bounds: &disk {min: [-21, -21], max: [21, 21]}
    remap: {4: 0, 4.5: 1, 5.6: 0.95, 6: 0.7, 6.4: 0.85, 7.6: 0.72, 8: 0.5, 8.5: 0.64, 10.4: 0.5, 11: 0.3,
            11.6: 0.42, 13.5: 0.32, 14: 0.17, 14.8: 0.26, 19: 0}
  heat: {type: noise, size: [1400, 1400], bounds: *disk, frequency: 0.35, octaves: 5, gain: 0.6,
         remap: {-0.5: 0.55, 0.5: 1.2}, modulate: rings}
objects:
  middle: {shape: sphere, visible: false, shadow: false}
  disk:
    shape: disk
    radius: 20
    inner_radius: 5
    material:
      type: emissive
      color: {bake: heat, ramp: {0: 0, 0.15: [0.1, 0.008, 0.002], 0.35: [0.8, 0.13, 0.015], 0.6: [2.4, 0.9, 0.2], 1: [8, 6, 4]}}
