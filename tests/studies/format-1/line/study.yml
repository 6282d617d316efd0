format: 1
data: ../table.csv
y: straight
x: x
features: [z, kind]
to: [json]
