// One protein in a ring of its partners: predicted on the right, best first, and known on the left.
const CROWD = 70; // beyond so many partners, lines, marks and labels are finer
const LOOKS = {
  known: { colour: KNOWN, dash: "solid", symbol: "circle", size: 11 },
  predicted: { colour: PREDICTED, dash: "dash", symbol: "diamond", size: 12 },
};

function evidenceOf(pair) {
  if (pair.rank) return `Predicted, with score ${pair.score} and rank ${number(pair.rank)}: ${pair.reason}`;
  const papers = pair.publications ? `, ${counted(pair.publications, "publication")}` : "";
  return `Known from ${pair.sources}${papers}${pair.methods ? `: ${pair.methods}` : ""}`;
}

// The known partners that bear most on the predicted ones, each next to the one that it is most like.
function knownOnRing(centre, predicted, pointedOut, most) {
  const bearing = (protein) =>
    predicted.filter((other) => protein.known.has(other)).length +
    (protein.known.has(pointedOut) || protein === pointedOut ? most : 0) +
    centre.known.get(protein).publications / 100;
  const others = [...centre.known.keys()].filter((protein) => protein !== centre);
  const left = others.map((protein) => [bearing(protein), protein]).sort((x, y) => y[0] - x[0]);
  const waiting = left.slice(0, most).map(([, protein]) => protein);
  const ring = waiting.splice(0, 1);
  while (waiting.length) {
    const last = ring.at(-1);
    const likeness = waiting.map(
      (protein) =>
        2 * last.known.has(protein) + waiting.filter((x) => last.known.has(x) && protein.known.has(x)).length,
    );
    ring.push(...waiting.splice(likeness.indexOf(Math.max(...likeness)), 1));
  }
  return ring;
}

function placeOnRing(predicted, known) {
  const step = (2 * Math.PI) / (predicted.length + known.length + (predicted.length && known.length ? 2 : 0));
  const place = (status, middle, turn) => (protein, index, all) => {
    const angle = middle + turn * step * (index - (all.length - 1) / 2);
    return { protein, status, angle, x: Math.cos(angle), y: Math.sin(angle) };
  };
  return [...predicted.map(place("predicted", 0, -1)), ...known.map(place("known", Math.PI, 1))];
}

// Curves that bend towards the middle, as one line with gaps.
function lineThrough(links, line, more) {
  const along = (axis) =>
    links.flatMap(([from, to]) => [
      ...Array.from({ length: 17 }, (_, i) => {
        const t = i / 16;
        return (1 - t) ** 2 * from[axis] + 0.5 * t * (1 - t) * (from[axis] + to[axis]) + t ** 2 * to[axis];
      }),
      null,
    ]);
  return { x: along("x"), y: along("y"), mode: "lines", hoverinfo: "skip", showlegend: false, line, ...more };
}

function edgeTraces(ring, pointedOut) {
  const middle = { x: 0, y: 0 };
  const chords = ring.flatMap((from, index) =>
    ring
      .slice(index + 1)
      .filter((to) => from.protein.known.has(to.protein))
      .map((to) => [from, to]),
  );
  const isPointedOut = (link) => link.some((end) => end.protein === pointedOut);
  const traces = [
    lineThrough(
      chords,
      { color: GREY, width: 1 },
      { name: "known, between partners", showlegend: true, opacity: 0.6 },
    ),
    lineThrough(chords.filter(isPointedOut), { color: INK, width: 1.4 }, { opacity: 0.7 }),
  ];
  const width = ring.length > CROWD ? 0.5 : 1.3;
  for (const [status, { colour, dash }] of Object.entries(LOOKS)) {
    const inLegend = { name: status, showlegend: true, legendrank: 1, legendgroup: status };
    const spokes = ring.filter((node) => node.status === status).map((node) => [middle, node]);
    traces.push(
      lineThrough(spokes, { color: colour, dash, width }, inLegend),
      lineThrough(spokes.filter(isPointedOut), { color: colour, dash, width: 3.5 }, { legendgroup: status }),
    );
  }
  return traces;
}

function nodeTraces(centre, ring) {
  const traces = Object.entries(LOOKS).map(([status, { colour, symbol, size }]) => {
    const nodes = ring.filter((node) => node.status === status);
    return {
      x: nodes.map((node) => node.x),
      y: nodes.map((node) => node.y),
      customdata: nodes.map((node) => node.protein.place),
      hovertext: nodes.map(({ protein }) => tooltip(protein, evidenceOf(centre[status].get(protein)))),
      marker: {
        color: colour,
        symbol,
        size: ring.length > CROWD ? 0.65 * size : size,
        line: { color: "white", width: 1 },
      },
      legendgroup: status,
    };
  });
  return traces.map((trace) => ({ mode: "markers", hoverinfo: "text", showlegend: false, ...trace }));
}

function labelOf({ protein, angle, x, y }, pointedOut, size) {
  const label = plain(protein.label.length > 14 ? `${protein.label.slice(0, 13)}…` : protein.label);
  const out = 12 + 0.34 * size * Math.min(protein.label.length, 14); // to the label's middle, in pixels
  const textangle = (x < 0 ? 180 : 0) - (angle * 180) / Math.PI;
  const text = protein === pointedOut ? `<b>${label}</b>` : label;
  return { x, y, xshift: out * x, yshift: out * y, text, textangle, font: { size }, showarrow: false };
}

function drawNetwork(centre, pointedOut) {
  const most = Number($("partners").value);
  const predicted = [...centre.predicted.keys()].filter(
    (protein, place) => place < most || protein === pointedOut,
  );
  const known = knownOnRing(centre, predicted, pointedOut, 2 * most);
  const ring = placeOnRing(predicted, known);
  const loop = centre.known.has(centre);
  $("centre").textContent = centre.label;
  $("about").textContent = [centre.id, centre.name, centre.compartment.join(", ")]
    .filter(Boolean)
    .join(" · ");
  $("drawn").textContent =
    `${predicted.length} predicted, best at the top, and ${known.length} of ${counted(centre.known.size - loop, "known partner")}. ` +
    `${loop ? "It also interacts with itself. " : ""}Point at a partner for the evidence; click it to go there.`;

  const name = { x: 0, y: 0, text: `<b>${plain(centre.label)}</b>`, showarrow: false, borderpad: 5 };
  const axis = () => ({ visible: false, range: [-1.42, 1.42] });
  return draw("network", [...edgeTraces(ring, pointedOut), ...nodeTraces(centre, ring)], {
    xaxis: axis(),
    yaxis: { ...axis(), scaleanchor: "x" },
    dragmode: "pan",
    legend: { orientation: "h", x: 0.5, xanchor: "center", y: 0, yanchor: "top" },
    annotations: [
      ...ring.map((node) => labelOf(node, pointedOut, ring.length > CROWD ? 8 : 12)),
      { ...name, bgcolor: INK, font: { color: "white", size: 14 } },
    ],
  });
}

async function showNetwork(data) {
  const [best] = data.predicted.length ? data.predicted : data.known;
  let chosen = { protein: best?.a ?? data.proteins[0], partner: best?.b };
  const redraw = () => {
    const { protein, partner } = chosen;
    const own = data.predicted.filter(({ a, b }) => a === protein || b === protein);
    protein.predicted = new Map(own.map((pair) => [pair.a === protein ? pair.b : pair.a, pair]));
    return drawNetwork(protein, partner);
  };
  document.addEventListener("choose", ({ detail }) => {
    chosen = detail;
    if (document.activeElement !== $("protein")) $("protein").value = "";
    redraw();
  });
  $("partners").onchange = redraw;

  const typed = () => $("protein").value.trim().toLowerCase();
  const alike = () => data.proteins.filter((protein) => protein.words.includes(typed())).slice(0, 20);
  $("protein").oninput = () => {
    $("suggestions").replaceChildren(...alike().map(({ label, name }) => new Option(name ?? "", label)));
    if (data.named.has(typed())) choose(data.named.get(typed())[0]);
  };
  $("protein").onkeydown = ({ key }) => {
    if (key !== "Enter" || data.named.has(typed())) return;
    if (alike().length) choose(alike()[0]);
    else $("drawn").textContent = `No protein is called “${$("protein").value}”.`;
  };
  (await redraw()).on("plotly_click", ({ points }) =>
    choose(data.proteins[points[0].customdata], chosen.protein),
  );
}
