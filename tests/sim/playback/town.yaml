# A run of 20 steps that takes no time.
network:
  generate: {kind: city, segments: 120}
time: {duration: 20min, step: 1min, warmup: 2min}
fleet: {agents: 3}
model: {support: 12}
