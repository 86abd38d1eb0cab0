# Eight probe cars among random trips that SUMO drives, with no history. `make` writes the files.
version: 2
traffic: {sumo: city.sumocfg, made_up: true}
time: {start: 5min, duration: 55min, step: 15s, warmup: 7min}
fleet: {agents: 8, noise: 3km/h}
