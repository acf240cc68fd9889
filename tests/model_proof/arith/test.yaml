driver: why3
files: [model.mlw]
