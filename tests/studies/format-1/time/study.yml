format: 1
data: ../table.csv
y: bent
x: x
time: day
to: [json]
