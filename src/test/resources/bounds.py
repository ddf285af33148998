"""A slow, plain statement of Ville's bounds, series and alarms, which the Java code is tested against.

Standard library only. `--vectors` prints vectors.json, and `--delays` prints reference-delays.csv.
"""
import json
import math
import sys

ETA = [2.0 ** (3 - k) for k in range(1, 17)]
BETS = [eta / (1 + eta) for eta in ETA]
K = len(ETA)


def share(j, h):
    """Part of delta given to the j-th of endlessly many claims (j = 0, 1, ...); the parts sum to 1."""
    return h / ((j + h) * (j + h + 1))


def _log_mean_exp(xs):
    top = max(xs)
    return top + math.log(sum(math.exp(x - top) for x in xs) / len(xs))


def _largest_unrefuted(log_wealths, budget, top):
    """Largest r in [0, top] whose mixture wealth, which grows with r, stays within exp(budget)."""
    if _log_mean_exp(log_wealths(top)) <= budget:
        return top
    low, high = 0.0, top
    for _ in range(100):
        middle = (low + high) / 2
        if _log_mean_exp(log_wealths(middle)) <= budget:
            low = middle
        else:
            high = middle
    return high


def bernoulli_upper(n, total, delta, kl=0.0):
    def log_wealths(r):
        return [-eta * total - n * math.log1p(r * math.expm1(-eta)) for eta in ETA]

    return _largest_unrefuted(log_wealths, kl - math.log(delta), 1.0)


def bernstein_upper(n, total, variation, delta, kl=0.0):
    def log_wealths(r):
        return [b * (n * r - total) + (b + math.log1p(-b)) * variation for b in BETS]

    return _largest_unrefuted(log_wealths, kl - math.log(delta), 1.0)


def second_moment_upper(n, total, rms_limit, delta, kl=0.0):
    def log_wealths(r):
        return [eta * (n * r - total / rms_limit) - n * eta * eta / 2 for eta in ETA]

    return rms_limit * _largest_unrefuted(log_wealths, kl - math.log(delta), 1.0)


def variation_upper(n, total, squares, delta, kl=0.0, rms_limit=None):
    """The [M] + <M> theorem. `delta` is two-sided; losses lie in [0, 1] unless rms_limit is given."""
    budget = kl + math.log(2 * K / delta)
    if rms_limit is None:
        return min([1.0] + [(total + budget / e + e * squares / 2) / (n * (1 - e / 2)) for e in ETA if e < 2])
    total, squares = total / rms_limit, squares / rms_limit**2
    return rms_limit * min([1.0] + [(total + budget / e + e * (squares + n) / 2) / n for e in ETA])


def interval(family, n, total, variation, delta):
    if family == "bernoulli":
        return 1 - bernoulli_upper(n, n - total, delta / 2), bernoulli_upper(n, total, delta / 2)
    return (1 - bernstein_upper(n, n - total, variation, delta / 2),
            bernstein_upper(n, total, variation, delta / 2))


class Series:
    """One series of losses in [0, 1]. Keeps every prefix sum, which the product must not."""

    def __init__(self, family, threshold, delta=0.05, window=5000):
        self.family, self.threshold, self.delta = family, threshold, delta
        self.block = -(-window // 5)
        self.window = 5 * self.block
        self.totals, self.variations = [0.0], [0.0]
        self.squares = self.predictable = 0.0
        self.centre, self.spread = 0.5, 0.25
        self.wealth = [0.0] * K
        self.spiked_at = None
        self.breached = False

    @property
    def n(self):
        return len(self.totals) - 1

    def add(self, loss):
        deviation = (loss - self.centre) ** 2
        self.totals.append(self.totals[-1] + loss)
        self.variations.append(self.variations[-1] + deviation)
        self.squares += loss * loss
        self.predictable += self.spread
        memory = min(self.n + 1, 1024)
        self.centre += (loss - self.centre) / memory
        self.spread += (deviation - self.spread) / memory
        self._watch_for_spike(loss)
        self._watch_for_breach()

    def _watch_for_spike(self, loss):
        if self.spiked_at is None:
            stake = share(self.n - 1, 100_000) / K
            self.wealth = [(w + stake) * (1 + b * (loss / self.threshold - 1)) for w, b in zip(self.wealth, BETS)]
            if sum(self.wealth) >= 1 / self.delta:
                self.spiked_at = self.n
        elif self.n % self.block == 0 and self.n - self.block >= self.spiked_at:
            if self.totals[-1] - self.totals[-1 - self.block] <= self.threshold * self.block:
                self.spiked_at, self.wealth = None, [0.0] * K

    def _watch_for_breach(self):
        count, total, variation, delta = self._recent()
        if total <= self.threshold * count:
            self.breached = False
        elif not self.breached and self.n >= self.block:
            self.breached = interval(self.family, count, total, variation, delta)[0] > self.threshold

    def _recent(self):
        j = max(0, (self.n - self.window) // self.block)
        start = j * self.block
        return (self.n - start, self.totals[-1] - self.totals[start],
                self.variations[-1] - self.variations[start], self.delta * share(j, 10))

    def report(self):
        n, total, variation = self.n, self.totals[-1], self.variations[-1]
        lower, upper = interval(self.family, n, total, variation, self.delta)
        recent = self._recent()
        recent_lower, recent_upper = interval(self.family, *recent)
        if self.breached:
            state = "breached"
        elif recent_upper <= self.threshold:
            state = "certified"
        else:
            state = "warming_up" if n < self.window else "uncertified"
        return {
            "n": n, "mean": total / n, "lower": lower, "upper": upper,
            "recent_n": recent[0], "recent_mean": recent[1] / recent[0],
            "recent_lower": recent_lower, "recent_upper": recent_upper,
            "quadratic_variation": variation, "predictable_variation": self.predictable,
            "variation_upper": variation_upper(n, total, self.squares, self.delta),
            "state": state, "spike": self.spiked_at is not None,
        }


def _uniforms(seed):
    """Park and Miller's generator, so that any language can make the same stream."""
    while True:
        seed = seed * 48271 % 2147483647
        yield seed / 2147483647


def _vectors():
    streams = []
    for family, recipe, loss in [
        ("bernoulli", "1 if u < (0.3 if 12000 < t <= 16000 else 0.1) else 0",
         lambda t, u: float(u < (0.3 if 12000 < t <= 16000 else 0.1))),
        ("bernstein", "u * u * (0.6 if 12000 < t <= 16000 else 0.3)",
         lambda t, u: u * u * (0.6 if 12000 < t <= 16000 else 0.3)),
    ]:
        series, reports, changes = Series(family, threshold=0.15), [], []
        for t, u in zip(range(1, 30001), _uniforms(1)):
            before = series.breached, series.spiked_at is not None
            series.add(loss(t, u))
            after = series.breached, series.spiked_at is not None
            if after != before:
                changes.append({"n": t, "breached": after[0], "spike": after[1]})
            if t in (1, 2, 10, 100, 1000, 4999, 5000, 5999, 6000, 12000, 13000, 16000, 20000, 30000):
                reports.append(series.report())
        streams.append({
            "family": family, "threshold": 0.15, "delta": 0.05, "window": 5000,
            "loss": f"{recipe}; u = x / 2147483647 after x = x * 48271 mod 2147483647, x = 1 at first, t = 1..30000",
            "changes": changes, "reports": reports})
    points = []
    for n, mean, kl in [(50, 0.0, 0.0), (4000, 0.02, 60.0), (10**6, 0.1, 3000.0), (10**10, 1e-4, 0.0)]:
        total, variation = n * mean, n * mean * (1 - mean) / 4
        points.append({
            "n": n, "total": total, "squares": total / 2, "variation": variation,
            "kl": kl, "delta": 0.05, "rms_limit": 2.0,
            "bernoulli_upper": bernoulli_upper(n, total, 0.05, kl),
            "bernstein_upper": bernstein_upper(n, total, variation, 0.05, kl),
            "second_moment_upper": second_moment_upper(n, total, 2.0, 0.05, kl),
            "variation_upper": variation_upper(n, total, total / 2, 0.05, kl),
            "variation_upper_with_rms_limit": variation_upper(n, total, total / 2, 0.05, kl, 2.0)})
    return {"streams": streams, "points": points}


def _delays(seed, change=20000):
    """How many samples each alarm takes after the error rate goes from 0.10 to 0.20, against a threshold of 0.12."""
    series, spike = Series("bernoulli", threshold=0.12), None
    for u in _uniforms(seed):
        series.add(float(u < (0.1 if series.n < change else 0.2)))
        spike = spike or series.spiked_at
        if series.n > change and series.breached:
            return spike - change, series.n - change


if __name__ == "__main__":
    if sys.argv[1:] == ["--vectors"]:
        print(json.dumps(_vectors(), indent=1))
    elif sys.argv[1:] == ["--delays"]:
        print("seed,spike,breach")
        for stream in range(1, 42):
            print(1000003 * stream, *_delays(1000003 * stream), sep=",")
    else:
        sys.exit(__doc__)
