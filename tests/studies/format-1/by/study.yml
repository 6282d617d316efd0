format: 1
data: ../table.csv
y: bent
x: x
by: site
to: [json]
