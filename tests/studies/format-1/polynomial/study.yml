format: 1
data: ../table.csv
y: wavy
x: x
to: [json]
