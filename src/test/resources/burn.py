"""A slow, plain statement of the burn alarm, which the Java code is tested against.

Standard library only. `--vectors` prints burn.json.
"""
import json
import math
import sys

from bounds import BETS, K, Series, _log_mean_exp, _uniforms, share


class BurnSeries(Series):
    """A series whose detector runs on while a spike stands, and so bounds the overspend."""

    def __init__(self, family, threshold, delta=0.05, window=5000, allowance=None):
        super().__init__(family, threshold, delta, window)
        self.allowance = 100 * threshold if allowance is None else allowance
        self.log_wealth = [-math.inf] * K
        self.burning = False

    def _watch_for_spike(self, loss):
        stake = math.log(share(self.n - 1, 100_000) / K)
        self.log_wealth = [_log_mean_exp([w, stake]) + math.log(2) + math.log1p(b * (loss / self.threshold - 1))
                           for w, b in zip(self.log_wealth, BETS)]
        standing = self.spiked_at is not None
        super()._watch_for_spike(loss)
        if standing and self.spiked_at is None:
            self.log_wealth, self.burning = [-math.inf] * K, False
        elif self._refutes(self.allowance):
            self.burning = True

    def _refutes(self, overspend):
        if max(self.log_wealth) == -math.inf:
            return False
        discounted = [w - b * overspend / self.threshold for w, b in zip(self.log_wealth, BETS)]
        return _log_mean_exp(discounted) + math.log(K) >= -math.log(self.delta)

    def overspend(self):
        low, high = 0.0, float(self.n)
        for _ in range(100):
            middle = (low + high) / 2
            low, high = (middle, high) if self._refutes(middle) else (low, middle)
        return low

    def report(self):
        return {**super().report(), "overspend": self.overspend(), "burn": self.burning}


def _vectors():
    streams = []
    for family, recipe, loss in [
        ("bernoulli", "1 if u < (0.3 if 12000 < t <= 16000 else 0.1) else 0",
         lambda t, u: float(u < (0.3 if 12000 < t <= 16000 else 0.1))),
        ("bernstein", "u * u * (0.6 if 12000 < t <= 16000 else 0.3)",
         lambda t, u: u * u * (0.6 if 12000 < t <= 16000 else 0.3)),
        ("bernoulli", "1", lambda t, u: 1.0),
    ]:
        series, changes, overspends = BurnSeries(family, threshold=0.15), [], {}
        for t, u in zip(range(1, 20001), _uniforms(1)):
            before = series.burning
            series.add(loss(t, u))
            if series.burning != before:
                changes.append({"n": t, "burn": series.burning})
            if t in (10, 100, 12000, 12500, 13000, 16000, 16999, 20000):
                overspends[t] = series.overspend()
        streams.append({"family": family, "threshold": 0.15, "delta": 0.05, "window": 5000, "allowance": 15,
                        "loss": f"{recipe}; u as in vectors.json, t = 1..20000",
                        "changes": changes, "overspend": overspends})
    return {"streams": streams}


if __name__ == "__main__":
    if sys.argv[1:] != ["--vectors"]:
        sys.exit(__doc__)
    print(json.dumps(_vectors(), indent=1))
