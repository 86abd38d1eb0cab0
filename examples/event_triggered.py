"""Ranks an event-triggered Kalman filter against the built-in fusion, by error and by bytes.

    python event_triggered.py

Each car filters the whole map, and broadcasts a reading only if the map was unsure of that road.
That trigger does not look at the speed. One that did would send only the extremes, and mislead
receivers that take silence to mean nothing.
"""

import argparse
from functools import partial

import numpy as np
from numpy.typing import NDArray

import roadsense

Floats = NDArray[np.float64]
#: On a road's variance before a reading, over that reading's noise.
THRESHOLDS = (0, 1, 2, 3)


class EventTriggered:
    """Its state is each segment's deviation from the usual speed, in standard deviations."""

    def __init__(self, prior: roadsense.Prior, threshold: float = 1) -> None:
        self.prior = prior
        self.threshold = threshold
        sds = np.sqrt(prior.variance(None, 0))
        self.correlation = prior.covariance(None, None, 0) / np.outer(sds, sds)
        self.time_s = 0.0
        self.state = np.zeros(len(sds))
        #: The prior's covariance less the posterior's.
        self.explained = np.zeros_like(self.correlation)
        self.pending: list[roadsense.Reading] = []
        self.unsent: list[roadsense.Reading] = []

    def sense(self, readings: roadsense.Readings) -> None:
        _, variances = self.estimate(readings.segment, readings.time_s[0])
        for reading, variance in zip(readings, variances, strict=True):
            self.pending.append(reading)
            if variance >= self.threshold * reading.noise_variance:
                self.unsent.append(reading)

    def broadcast(self) -> roadsense.Note | None:
        if not self.unsent:
            return None
        times, segments, speeds, noises = zip(*self.unsent, strict=True)
        self.unsent = []
        return roadsense.Note(words=segments, numbers=times + speeds + noises)

    def receive(self, sender: int, note: roadsense.Note) -> None:
        times, speeds, noises = np.reshape(note.numbers, (3, -1))
        self.pending += map(roadsense.Reading, times, note.words, speeds, noises)

    def estimate(self, segments: NDArray[np.int64], time_s: float) -> tuple[Floats, Floats]:
        self.advance_to(time_s)
        self.update()
        variances = self.prior.variance(segments, time_s)
        means = self.prior.mean(segments, time_s) + np.sqrt(variances) * self.state[segments]
        return means, variances * (1 - self.explained[segments, segments])

    def advance_to(self, time_s: float) -> None:
        if time_s > self.time_s:
            kept = np.exp((self.time_s - time_s) / self.prior.memory_s)
            self.state *= kept
            self.explained *= kept**2
            self.time_s = time_s

    def update(self) -> None:
        """Takes in all new readings at once. One that the radio delayed counts as made now."""
        if not self.pending:
            return
        _, segments, speeds, noises = map(np.array, zip(*self.pending, strict=True))
        self.pending = []
        variances = self.prior.variance(segments, self.time_s)
        deviations = (speeds - self.prior.mean(segments, self.time_s)) / np.sqrt(variances)
        cross = self.correlation[segments] - self.explained[segments]
        gains = np.linalg.solve(cross[:, segments] + np.diag(noises / variances), cross)
        self.state += (deviations - self.state[segments]) @ gains
        self.explained += cross.T @ gains


for threshold in THRESHOLDS:
    roadsense.fusion(f"triggered-{threshold}")(partial(EventTriggered, threshold=threshold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenario", nargs="?", default="city")
    parser.add_argument("--duration", default="1h")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()

    fusions = ["d2fas-district", *(f"triggered-{threshold}" for threshold in THRESHOLDS), "local"]
    study = roadsense.compare(
        arguments.scenario,
        # Patrols drive much the same ways whatever their maps say.
        set={"time.duration": arguments.duration, "policy": "patrol"},
        vary={"fusion": fusions},
        seeds=arguments.seeds,
    )
    print(study, "\n")
    print(f"{'fusion':16}{'km/h':>8}{'bytes':>10}")
    for name, error in study.summary.items():
        sent = study.runs["bytes_sent"][study.runs["fusion"] == name].mean()
        print(f"{name:16}{error:8.2f}{sent:10.0f}")


if __name__ == "__main__":
    main()
