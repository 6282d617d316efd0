format: 2
data: auto-mpg.csv
title: Fuel economy of cars, 1970 to 1982
y: mpg
features: [cylinders, displacement, horsepower, weight, acceleration, year, origin]
labels:
  mpg: fuel economy
  acceleration: time to 60 mph
  year: model year
units:
  mpg: mpg
  displacement: cu in
  horsepower: hp
  weight: lb
  acceleration: s
