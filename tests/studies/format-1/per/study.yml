format: 1
data: ../table.csv
y: bill
x: x
flat: right
per: days
to: [json]
