// What each figure on the page claims and what it rests on, for this series' settings.

function rangePremise({ status, premises }) {
  if (exists(status.clip)) {
    return `${status.metric ? `The clip is in units of the ${status.loss_name} loss. ` : ""}Losses above ${status.clip} count as ${status.clip}, as ${count(status.clipped)} did. Every figure is about the clipped loss.`;
  }
  if (exists(premises.largest_loss)) return `No loss exceeds ${premises.largest_loss}; a record with a larger one is rejected, and is a hole.`;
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
  const percent = PERCENT.upper(status.delta);
  const loss = lossUnitsOf(series);
  const entries = [
    ["True risk", `The ${riskName(series)} that was to be expected: the average of each sample's expected loss, given all before` +
      " it. Samples may drift or depend on each other, but luck that they share, as the rows of one visit do, counts as risk." +
      " Nothing is claimed about samples still to come."],
    status.metric && ["The metric", `The ${series.figure} is worked out from that risk, so its range holds just as the risk's does.` +
      ` Its target stands for the threshold, and a ${series.better_high ? "lower" : "higher"} value is a higher risk.` +
      `${isAuc(status) ? ` ${AUC_NOTE}` : ""}`],
    series.metrics && ["Several metrics", "Each is a series of its own, over the samples that count for it, and runs its own chance of being wrong."],
    ["Proven range", `It holds the true risk of the last ${count(status.recent_n, "sample")}. The chance that it is ever wrong,` +
      ` however often anyone looks, is at most ${percent}. To keep that promise, the range widens slowly as the series ages.` +
      " Each monitor runs that chance on its own, and so does the range over all samples."],
    (exists(status.clip) || !series.premises.limit_unknown) && ["The loss", rangePremise(series)],
    ["Labels", labelPremise(series)],
    ["Holes", "A hole is a recent sample whose loss the monitor lacks or has wrong, such as a rejected record or a late label." +
      " No range holds it. The verdict allows for its loss; if that is unknown, for the largest possible, or else 20 times the threshold."],
    exists(status.threshold) && ["Verdict", "Certified: the whole range is at or under the threshold. Doubtful: so it is, but holes," +
      " a broken assumption, suspect input or a backlog could hide a bad model. Breached: a burn stands, or the whole range was" +
      " above the threshold and the observed mean has not come back. Uncertified: neither is proven. Warming up: the same, before" +
      ` the first ${count(status.window, "sample")}. Stale: labels have stopped, so nothing is known of the present.`],
    exists(status.threshold) && ["Alerts", "A spike claims that the expected loss was above the threshold at some time; a short" +
      " burst is enough. The overspend is how far the expected losses of the latest stretch add up to more than the threshold" +
      ` allows, and a burn claims that it passed the allowance. The chance that any of these claims is ever wrong is at most ${percent}.` +
      " An onset is an estimate, and resolving proves nothing."],
    exists(status.variation_upper) && ["[M] and ⟨M⟩", `These measure how much the losses vary: about ${BARE.plain(status.quadratic_variation)}` +
      ` and ${BARE.plain(status.predictable_variation)}, both estimates. A second, looser bound, the [M] + ⟨M⟩ bound, puts the risk of all samples at` +
      ` ${exists(status.variation_lower) ? loss.interval(status.variation_lower, status.variation_upper) : `most ${loss.upper(status.variation_upper)}`}. No alert uses it.`],
    (series.segments?.length > 0 || typeof status.segment === "string") &&
      ["Segments", "A monitor's segments share one chance of being wrong, so their ranges are wider than the monitor's."],
    (series.versions || typeof status.version === "string") && ["Versions", "A sample counts for the version that made its prediction," +
      " however late its label. A monitor's versions share one chance of being wrong, so their ranges are wider than the monitor's."],
    status.outlook && ["Outlook", "An estimate, which changes no verdict. It assumes that a score means what it meant when labels last came," +
      " and misses a change in the labels alone. Only the range on how far off it has been is proven. It is marked as off when that" +
      " range is more than a tenth of the threshold away from 0."],
    series.models?.length > 0 && ["Challengers", "Each is compared with the champion on the same samples, over all of those" +
      " since the two were paired. A better one is promotable unless its recent samples or its holes speak against that."],
    status.posteriors.length > 0 && ["Certificates", "Each is about a randomised predictor over its covered samples: the later" +
      " part of its training samples, and all since its activation. It never replaces your model or clears its alerts."],
    status.posteriors.length > 0 && ["KL", "How far training moved a retrained model, which its certificate has already paid for: " +
      `${status.posteriors.map(({ version, kl }) => `${BARE.plain(kl)} for v${version}`).join(", ")}.`],
    status.posteriors.length > 0 && ["Recommendations", "A posterior is recommended while it is proven better than the served model and the" +
      " trivial predictor, and meets each target that the served model meets. That assumes that its features were known before the label."],
  ];
  const open = view().details !== null;
  return html("details", { class: "card", open: open && "" },
    html("summary", { "data-view": JSON.stringify({ details: open ? null : "open" }) }, "The statistics: what the figures claim, and what they assume"),
    html("dl", {}, entries.filter(Boolean).map(([figure, text]) => [html("dt", {}, figure), html("dd", {}, text)])));
}
