# In the manner of the study in the D2FAS paper (Chen et al., UAI 2012), on a generated city and not
# on the paper's network. Fleets of 4, 6 and 8 gather 960 observations of a frozen field:
#   roadsense compare paper --seeds 20 --baseline full --out paper
version: 2
seed: 1
network:
  generate: {kind: city, segments: 775}
traffic: {model: field, freeze: true}
time: {start: 2024-03-05 08:00, observations: 960}
fleet: {agents: 8, noise: 3km/h, motion: hop}
model: {kernel: relational, support: 64, learn: false, tails: normal, usual: plain}
fusion: d2fas
policy: {name: max-entropy, walk_length: 2, epsilon: 0.1}
compare:
  metric: final_agent_rmse
  cases:
    district-4: {fusion: d2fas-district, fleet.agents: 4, model.support: null}
    district-6: {fusion: d2fas-district, fleet.agents: 6, model.support: null}
    district-8: {fusion: d2fas-district, fleet.agents: 8, model.support: null}
    d2fas-4: {fusion: d2fas, fleet.agents: 4}
    d2fas-6: {fusion: d2fas, fleet.agents: 6}
    d2fas-8: {fusion: d2fas, fleet.agents: 8}
    d2fas-plus-4: {fusion: d2fas-plus, fleet.agents: 4}
    d2fas-plus-6: {fusion: d2fas-plus, fleet.agents: 6}
    d2fas-plus-8: {fusion: d2fas-plus, fleet.agents: 8}
    full-4: {fusion: full, fleet.agents: 4, policy.centralised: true}
    full-6: {fusion: full, fleet.agents: 6, policy.centralised: true}
    full-8: {fusion: full, fleet.agents: 8, policy.centralised: true}
    sod-4: {fusion: sod, fleet.agents: 4, policy.centralised: true}
    sod-6: {fusion: sod, fleet.agents: 6, policy.centralised: true}
    sod-8: {fusion: sod, fleet.agents: 8, policy.centralised: true}
