format: 2
data: gas.csv
title: Gas use and outdoor temperature
y: ccf
x: temp
labels:
  ccf: gas use
  temp: mean temperature
units:
  ccf: ccf
  temp: °F
exclude:
  - where: {temp: 41, ccf: 16}
    reason: a recording error, noted on the bill as a bad meter reading
  - where: {temp: 60, ccf: 129}
    reason: a recording error, far too much gas for so mild a month
