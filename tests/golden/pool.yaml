include: [../../scenes/pool.yaml]
frames: {range: 0-3}
vars: {cells: 32}
render: {photons: 16384}
