include: [../../scenes/rapids.yaml]
bakes: {water: {size: &cells [128, 64]}, shore: {size: *cells}, bubbles: {size: *cells}}
outputs: [{path: rapids.png, bake: texture}, {path: rapids-look.png, bake: look}]
