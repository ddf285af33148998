"""Writes inequalities.csv, the values that InequalityTest expects, from the papers' formulas with SciPy."""
import itertools

import numpy as np
from numpy import log, sqrt
from scipy.optimize import brentq
from scipy.special import logsumexp, rel_entr

ETA = 2.0 ** (3 - np.arange(1, 17))


def root(excess, low):
    return 1.0 if excess(1 - 1e-12) < 0 else brentq(excess, low, 1 - 1e-12, xtol=1e-14)


def bernoulli(m, mean, kl, delta):
    wealth = lambda r: logsumexp(-ETA * m * mean - m * np.log1p(-r * (1 - np.exp(-ETA)))) - log(16)
    return root(lambda r: wealth(r) - kl + log(delta), 0)


def bounds(m, r, g, div, w, lip, searched, c_p, c, gap, delta):
    def gap_lip(d):
        return 2 * lip if np.isnan(searched) else 2 * searched + 3 * lip * sqrt(2 * log(4 / d) / m)

    small = ETA[ETA < 2]
    level = (div + log(2 * sqrt(m) / delta)) / m
    theorem_41 = r + sqrt(2 * gap_lip(delta / 2) * w + (div + log(4 * sqrt(m) / delta)) / (2 * m))
    d = delta if np.isnan(searched) else delta / 2
    b1 = div + log(2 * 16 / delta)
    a = 4 * sqrt(2 * div / m) + sqrt(2 * log(4 / delta) / m)
    tv = 1 - np.exp(-div)
    population = lip**2 * bernoulli(m, bernoulli(m, g / lip**2, 0, delta / 4), div, delta / 4)
    flat = 2 * r + 2 * c * (div + log(2 / delta)) / m + c_p * population / c
    return {
        "certificate": bernoulli(m, r, div, delta),
        "variation": min(1, min((m * r + (div + log(16 / delta)) / small + small * m * r / 2) / (m * (1 - small / 2)))),
        "second-moment": root(lambda x: logsumexp(ETA * m * (x - r) - m * ETA**2 / 2) - log(16 / delta) - div, 0),
        "mcallester": r + sqrt(level / 2),
        "kl": root(lambda x: rel_entr(r, x) + rel_entr(1 - r, 1 - x) - level, max(r, 1e-15)),
        "catoni": r + min((div + log(16 / delta)) / (m * ETA) + m * ETA * 0.5**2 / (2 * m)),
        "kl-wasserstein": theorem_41,
        "amit": theorem_41,
        "student": theorem_41,
        "heavy-tail": theorem_41,
        "reverse-kl": r + 2 * gap_lip(d) * w + 2 * div + sqrt(1 / m) + log(1 + 1 / m) * sqrt(2 * m * log(1 / d)),
        "hellinger": r + 2 * gap_lip(d) * w + 2 * div + sqrt(1 / m) + 2 / (m + 1) * sqrt(2 * m * log(1 / d)),
        "total-variation": r + gap_lip(d) * w + div + sqrt(1 / (4 * m)) + sqrt(log(1 / d) / (2 * m)),
        "catoni-wasserstein": r + 2 * lip * w + min(b1 / (m * ETA) + m * ETA / (2 * m)),
        "supermartingale-wasserstein": r + min((2 + ETA) * lip * w + b1 / (ETA * m) + ETA / 2),
        "fast-rate-wasserstein": min((r + (2 + small) * lip * w + b1 / (small * m)) / (1 - small / 2)),
        "rademacher": r + min(a * tv, tv) + sqrt(1 / (4 * m)) + sqrt(log(2 / delta) / (2 * m)),
        "flat-minima": flat,
        "log-sobolev": flat,
        "gradient-lipschitz": r + lip / 2 * w**2 + sqrt(2 * log(1 / delta) / m) + gap,
    }


CASES = [
    (4000, 0.05, 0.4, 60.0, 0.002, 3.0, np.nan, 0.01, 1.0, 0.02, 0.05),
    (300, 0.3, 2.0, 0.1, 0.01, 5.0, 0.2, 0.003, 0.5, 0.0, 0.001),
    (60000, 0.0, 0.0, 3.0, 0.0, 35.0, np.nan, 0.0001, 1.0, 0.1, 0.05),
]
print("bound,n,risk,gradient,divergence,distance,lipschitz,searched,poincare,qsb,gap,delta,expected")
for case in CASES:
    for name, value in bounds(*case).items():
        print(",".join(itertools.chain([name], (str(x).replace("nan", "NaN") for x in case), [repr(float(value))])))
