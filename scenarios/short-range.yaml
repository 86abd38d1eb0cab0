# Twelve cars whose radios reach 700 m, so that news spreads only as they meet:
#   roadsense compare short-range --out short-range
version: 2
network:
  generate: {kind: city, segments: 775}
time: {duration: 2h, step: 30s}
fleet: {agents: 12}
radio: {range: 700m}
compare:
  cases:
    silent: {radio.loss: 1}
    direct: {}
    relayed: {radio.hops: 4}
    unlimited: {radio.range: unlimited}
