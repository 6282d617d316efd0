format: 1
data: ../table.csv
y: noise
x: x
to: [json]
