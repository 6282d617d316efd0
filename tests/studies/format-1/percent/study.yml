format: 1
data: ../table.csv
y: sales
x: share
to: [json]
