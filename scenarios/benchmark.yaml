# Every policy, your own included, on five fixed tasks in generated cities:
#   roadsense compare benchmark --out benchmark
version: 2
seed: 1
network:
  generate: {kind: city, segments: 300, seed: 1}
time: {start: 2024-03-05 07:00, duration: 1h, step: 30s, warmup: 10min}
fleet: {agents: 5, noise: 3km/h}
compare:
  every_policy: true
  cases:
    plain: {}
    driving: {network.generate.seed: 2, traffic.incident_rate: 10}
    main-roads: {network.generate.seed: 3, task.weights.classes: {trunk: 10, primary: 10}}
    depot: {fleet.budget: 8km, fleet.depot: s100, fleet.recharge: 5min, fleet.footprint: opposite}
    weak-radio: {network.generate.seed: 4, radio: {range: 500m, loss: 0.2}}
