format: 1
data: ../table.csv
y: mixed
features: [x, z, kind]
to: [json]
