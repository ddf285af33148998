package dev.ville.report;

/**
 * An estimate of the risk of the latest predictions, labelled or not, in units of the loss. It changes no verdict.
 *
 * @param value NaN while there is none
 * @param n how many predictions it is about
 * @param errorLower with {@code errorUpper}, a proven interval on the true risk minus the estimate, over the recent
 *     predictions that have got a label; NaN while none has
 * @param off whether that interval is wholly more than a tenth of the threshold away from 0
 */
public record OutlookReport(double value, long n, double errorLower, double errorUpper, boolean off) {}
