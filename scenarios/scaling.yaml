# How error, bytes and one car's computing time grow with the fleet, for summaries, relayed readings,
# the published D2FAS and the central exact GP. curves.csv has them against the number of readings too.
#   roadsense compare scaling --seeds 5 --out scaling
version: 2
network:
  generate: {kind: city, segments: 300}
traffic: {model: field}
time: {start: 2024-03-05 07:30, duration: 30min, step: 30s, warmup: 10min}
# With a range, no two cars hold the same, so none is spared any work by another.
radio: {range: 400m}
policy: patrol
compare:
  cases:
    summaries-4: {fusion: d2fas-district, fleet.agents: 4}
    summaries-12: {fusion: d2fas-district, fleet.agents: 12}
    summaries-36: {fusion: d2fas-district, fleet.agents: 36}
    summaries-108: {fusion: d2fas-district, fleet.agents: 108}
    raw-4: {fusion: raw, fleet.agents: 4}
    raw-12: {fusion: raw, fleet.agents: 12}
    raw-36: {fusion: raw, fleet.agents: 36}
    raw-108: {fusion: raw, fleet.agents: 108}
    d2fas-4: {fusion: d2fas, fleet.agents: 4}
    d2fas-12: {fusion: d2fas, fleet.agents: 12}
    d2fas-36: {fusion: d2fas, fleet.agents: 36}
    d2fas-108: {fusion: d2fas, fleet.agents: 108}
    full-4: {fusion: full, fleet.agents: 4}
    full-12: {fusion: full, fleet.agents: 12}
    full-36: {fusion: full, fleet.agents: 36}
    full-108: {fusion: full, fleet.agents: 108}
