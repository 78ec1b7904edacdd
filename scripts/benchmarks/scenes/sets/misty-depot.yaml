include: [depot.yaml]
fog: {density: 0.04, albedo: 0.9}
