format: 1
data: ../table.csv
y: straight
x: x
features: [z, kind]
models: [polynomial, bent-line]
to: [json]
