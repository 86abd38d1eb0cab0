# The radio fails for 45 minutes as the rush builds. The agents' maps drift apart, and the first
# summaries after the blackout bring them together again: see `disagreement` in metrics.csv.
version: 2
network:
  generate: {kind: city, segments: 775}
time: {duration: 2h, step: 30s}
fleet: {agents: 12}
fusion: d2fas
events:
  - {at: 40min, blackout: 45min}
compare:
  cases:
    blackout: {}
    steady: {events: []}
