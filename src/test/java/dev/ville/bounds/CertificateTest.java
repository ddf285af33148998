package dev.ville.bounds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class CertificateTest {
    private static Certificate afterThousandSamples(LossRange range) {
        var certificate = new Certificate(range, 4, 7.5, 0.01);
        for (int i = 0; i < 1000; i++) {
            certificate.add(new double[] {0, 1, 0, 0.5});
        }
        return certificate;
    }

    @Test
    void aBoundedLossTakesTwoBernoulliStepsWithHalfOfDeltaEach() {
        Certificate certificate = afterThousandSamples(new LossRange.Bounded(2));
        double scored = 1000 * Bisection.bernoulli(4000, 750, 0.005, 0);
        assertThat(certificate.upper()).isCloseTo(2 * Bisection.bernoulli(1000, scored, 0.005, 7.5), within(1e-7));
        assertThat(certificate.variationUpper())
                .isCloseTo(2 * RiskBounds.variationUpper(1000, scored, scored, 0.01, 7.5), within(1e-7));
        assertThat(Certificate.forecast(new LossRange.Bounded(2), 1000, 4, 0.375, 7.5, 0.01))
                .isCloseTo(2 * Bisection.bernoulli(1000, scored, 0.005, 7.5), within(1e-12))
                .isLessThanOrEqualTo(certificate.upper());
    }

    @Test
    void anUnboundedLossPaysLn16MoreInItsSecondStep() {
        double scored = 1000 * Bisection.secondMoment(4000, 1500, 3, 0.005, 0);
        assertThat(afterThousandSamples(new LossRange.Unbounded(3.0)).upper())
                .isCloseTo(Bisection.secondMoment(1000, scored, 3, 0.005, 7.5 + Math.log(16)), within(1e-7));
    }

    @Test
    void scoresThatBreakTheRmsLimitGetNoCertificate() {
        assertThat(afterThousandSamples(new LossRange.Unbounded(0.5)).upper()).isInfinite();
    }

    @Test
    void variationsAreThoseOfTheScoresDividedByTheDraws() {
        var series = new RiskSeries(SeriesSettings.of(new LossRange.Bounded(2), null));
        for (int i = 0; i < 4000; i++) {
            series.add(new double[] {0, 1, 0, 0.5}[i % 4]);
        }
        Certificate certificate = afterThousandSamples(new LossRange.Bounded(2));
        assertThat(certificate.quadraticVariation()).isEqualTo(series.report().quadraticVariation() / 4);
        assertThat(certificate.predictableVariation()).isEqualTo(series.report().predictableVariation() / 4);
    }
}
