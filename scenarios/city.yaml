# Eight probe cars map a weekday morning's rush in a generated city. Needs no data.
version: 2
seed: 1
network:
  generate: {kind: city, segments: 775}
time: {duration: 3h, step: 30s}
fleet: {agents: 8, noise: 3km/h}
fusion: d2fas-district
policy: greedy-variance
