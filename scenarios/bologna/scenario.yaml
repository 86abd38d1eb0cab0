# Eight probe cars in the centre of Bologna, with no history to learn from. The script beside this
# file makes the two data files. The network and the demand are by DLR and the University of Bologna.
version: 2
name: bologna
network: {file: bologna.net.xml}
traffic: {file: edgedata.xml.gz}
time: {start: 5min, duration: 55min, step: 15s, warmup: 7min}
fleet: {agents: 8, noise: 3km/h}
