// What each figure on the page claims and what it rests on, for this series' settings.

function rangePremise({ status, premises }) {
  if (exists(status.clip)) {
    return `Losses above ${status.clip} count as ${status.clip}, as ${count(status.clipped)} did. Every figure is about the clipped loss.`;
  }
  if (exists(premises.largest_loss)) return `No loss exceeds ${premises.largest_loss}; a record with a larger one is rejected.`;
  return exists(premises.rms_limit)
    ? `The upper end holds only if the losses' true root mean square is at most ${premises.rms_limit}, as declared in` +
      " rms-limit. The data can refute that, but never confirm it. The lower end needs no such limit."
    : "The loss has no limit, so there is no upper end and the monitor cannot be certified. Set clip, max-loss or rms-limit.";
}

function labelPremise({ status, premises }) {
  const missing = premises.missing === "ignore"
    ? "Samples that get no label are left out: if those are the hard ones, the bounds are about the easy ones."
    : premises.missing === "worst-case"
      ? `The ${count(status.missing ?? 0, "sample")} that got no label count as their worst case; observed means leave them out.`
      : `A sample that gets no label is taken to have the ${premises.missing}.`;
  const late = exists(status.label_coverage) && premises.order === "arrival";
  return late ? `${missing} Labels count in order of arrival, which is biased if bad news travels faster.` : missing;
}

function assumptionsCard(series) {
  const { status } = series;
  const chance = `The chance that it is ever wrong, however often anyone looks, is at most ${upperText(Number((100 * status.delta).toPrecision(15)))}%.`;
  const entries = [
    ["True risk", `The ${riskName(status)} with the luck taken out: the average of the loss that was to be expected of each` +
      " sample. Samples may drift or depend on each other. Nothing is claimed about samples still to come."],
    ["Proven range", `It holds the true risk of the last ${count(status.recent_n, "sample")}. ${chance} Each monitor runs` +
      " that chance on its own, and so does the range over all samples."],
    ["The loss", rangePremise(series)],
    ["Labels", labelPremise(series)],
    exists(status.threshold) && ["State", "Certified: the whole range is at or under the threshold. Breached: the whole range" +
      " was above it, and the observed mean has not come back. Uncertified: neither is proven. Warming up: the same, before" +
      ` the first ${count(status.window, "sample")}. Stale: labels have stopped, so nothing is known of the present.`],
    exists(status.threshold) && ["Alerts", "A spike claims that the expected loss was above the threshold at some time; a short" +
      ` burst is enough. ${chance} An onset is an estimate, and resolving proves nothing.`],
    exists(status.variation_upper) && ["[M] and ⟨M⟩", `These measure how much the losses vary: about ${plain(status.quadratic_variation)}` +
      ` and ${plain(status.predictable_variation)}, both estimates. A second, looser bound on the risk of all samples, the [M] + ⟨M⟩ bound, is` +
      ` ${upperText(status.variation_upper)}. No alert uses it.`],
    (series.segments?.length > 0 || typeof status.segment === "string") &&
      ["Segments", "A monitor's segments share one chance of being wrong, so their ranges are wider than the monitor's."],
    series.models?.length > 0 && ["Verdicts", "They compare a challenger with the champion on the same samples, over all of those" +
      " since the two were paired."],
    status.posteriors.length > 0 && ["Certificates", "Each is about a randomised predictor over its covered samples: the later" +
      " part of its training samples, and all since its activation. It never replaces your model or clears its alerts."],
  ];
  return card("What the figures claim, and what they assume",
    html("dl", {}, entries.filter(Boolean).map(([figure, text]) => [html("dt", {}, figure), html("dd", {}, text)])));
}
