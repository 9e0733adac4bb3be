// The model's figures on hidden interactions. A panel whose figures are absent stays hidden.
const GRID = { gridcolor: "#e9edf1", zeroline: false, fixedrange: true, automargin: true };

const titled = (text) => ({ ...GRID, title: { text, font: { size: 12 }, standoff: 10 } });

function drawChart(id, traces, layout) {
  return draw(id, traces, { ...layout, margin: { t: 8, r: 12, b: 50, l: 60 } }, { displayModeBar: false });
}

function reveal(id) {
  $(id).closest("figure").hidden = false;
}

function drawBaselines({ kind, metrics }) {
  const bars = [...Object.entries(metrics.baselines ?? {}).sort((x, y) => x[1] - y[1]), [kind, metrics.ap]];
  const ours = (own, other) => bars.map((_, place) => (place === bars.length - 1 ? own : other));
  const trace = {
    type: "bar",
    orientation: "h",
    y: bars.map(([name, ap]) => `${plain(name)} <b>${ap.toPrecision(2)}</b> `),
    x: bars.map(([, ap]) => ap),
    error_x: { array: ours(metrics.ap_error, NaN), color: INK, thickness: 1.2, width: 0 },
    marker: { color: ours(PREDICTED, GREY) },
    hoverinfo: "skip",
  };
  return drawChart("baselines", [trace], {
    xaxis: titled("average precision"),
    yaxis: { ...GRID },
    bargap: 0.45,
  });
}

function drawCalibration({ metrics }) {
  const bands = metrics.calibration.filter((band) => band.score > 0);
  const lowest = Math.min(0.01, ...bands.flatMap((band) => [band.score, band.observed || 1])) / 2;
  const axis = (text) => ({ ...titled(text), type: "log", dtick: 1, range: [Math.log10(lowest), 0.1] });
  const ideal = {
    x: [lowest, 1],
    y: [lowest, 1],
    mode: "lines",
    line: { color: GREY, dash: "dot" },
    hoverinfo: "skip",
  };
  const observed = {
    x: bands.map((band) => band.score),
    y: bands.map((band) => band.observed || lowest), // none at all lies on the axis
    hovertext: bands.map((band) => `${percent(band.observed)} of ${counted(band.pairs, "pair")}`),
    hoverinfo: "text",
    mode: "markers",
    cliponaxis: false,
    marker: {
      color: PREDICTED,
      size: 9,
      symbol: bands.map((band) => (band.observed ? "circle" : "triangle-down")),
    },
  };
  const layout = { xaxis: axis("score"), yaxis: axis("share that were hidden"), showlegend: false };
  return drawChart("calibration", [ideal, observed], layout);
}

function modelInWords({ metrics, verdict }) {
  if (metrics.learnt_from)
    return `With too few interactions to learn or test on, it uses the model of taxon ${metrics.learnt_from}.`;
  if (metrics.ap == null) return verdict ?? "";
  const [rival, best] = Object.entries(metrics.baselines ?? {}).sort((x, y) => y[1] - x[1])[0] ?? [];
  return [
    `${number(metrics.hidden)} known interactions were hidden from the model, which then ranked all unknown pairs.`,
    metrics.precision_at_100 != null &&
      `${Math.round(100 * metrics.precision_at_100)} of its top 100 were hidden interactions.`,
    best > 0 &&
      `Its average precision is ${(metrics.ap / best).toFixed(1)} times that of the best baseline, ${rival}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function showModel({ model }) {
  $("verdict").textContent = model ? modelInWords(model) : "No model is active. `ppigraph train` makes one.";
  const { ap, calibration, cutoffs } = model?.metrics ?? {};
  const panels = { baselines: ap != null, calibration: calibration?.length, cutoffs: cutoffs?.length };
  Object.keys(panels)
    .filter((id) => panels[id])
    .forEach(reveal);
  if (panels.cutoffs) {
    const rows = cutoffs.map((row) => [row.cutoff, number(row.pairs), percent(row.precision)]);
    $("cutoffs").replaceChildren(table(["Score at least", "Pairs", "Hidden interactions"], rows));
  }
  if (panels.baselines) await drawBaselines(model);
  if (panels.calibration) await drawCalibration(model);
}
