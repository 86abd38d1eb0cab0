# Eight probe cars in a city with traffic from SUMO and no history. `make` writes the files.
version: 2
network: {file: city.net.xml}
traffic: {file: edgedata.xml.gz}
time: {start: 5min, duration: 55min, step: 15s, warmup: 7min}
fleet: {agents: 8, noise: 3km/h}
