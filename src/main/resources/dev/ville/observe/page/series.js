// The selected series: a monitor's, a segment's or a version's, under one metric.

const CARDS = {
  metrics: metricsCard,
  versions: versionsCard,
  segments: segmentsCard,
  models: modelsCard,
  incidents: incidentsCard,
  posteriors: posteriorsCard,
  records: recordsCard,
  assumptions: assumptionsCard,
};

/** `now` is the server's time, which a report does not have. Without a series, `absence` says why. */
function showSeries(series, now, absence) {
  show("summary", series ? summaryCard(series, now) : html("section", { class: "card empty" }, html("p", { id: "title", tabindex: -1 }, absence)));
  showChart(series);
  Object.entries(CARDS).forEach(([id, cardOf]) => show(id, series && cardOf(series)));
}
