# Eight probe cars in the centre of Bologna, in SUMO's traffic and with no history to learn from. The
# network and the demand are by DLR and the University of Bologna, and come with Debian's sumo-tools.
version: 2
name: bologna
traffic: {sumo: bologna.sumocfg}
time: {start: 5min, duration: 55min, step: 15s, warmup: 7min}
fleet: {agents: 8, noise: 3km/h}
