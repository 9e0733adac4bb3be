// The embedding in two dimensions. Groups differ in shape as well as in colour.
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x"];
const PLACED_BY = { network: "interactions", sequence: "sequence" };

// The largest groups. A protein in several is drawn in the smallest, which says most about it.
function groupsOf(points, kind) {
  const sizes = new Map();
  for (const name of points.flatMap((point) => point.protein[kind]))
    sizes.set(name, (sizes.get(name) ?? 0) + 1);
  const largest = [...sizes.keys()].sort((x, y) => sizes.get(y) - sizes.get(x)).slice(0, PALETTE.length);
  const groups = new Map([null, ...largest].map((name) => [name, []]));
  for (const point of points)
    groups.get(largest.findLast((name) => point.protein[kind].includes(name)) ?? null).push(point);
  return [...groups];
}

function drawMap(data) {
  const kind = $("colour").value;
  const points = rowsOf(data.maps[$("vector").value]).map((row) => ({
    ...row,
    protein: data.proteins[row.protein],
  }));
  const size = points.length > 1500 ? 5 : 7;
  const traces = groupsOf(points, kind).map(([name, members], place) => ({
    name: name === null ? "other or unknown" : plain(name.length > 40 ? `${name.slice(0, 39)}…` : name),
    x: members.map((point) => point.x),
    y: members.map((point) => point.y),
    customdata: members.map((point) => point.protein.place),
    hovertext: members.map(({ protein }) => tooltip(protein, protein[kind].join(", "))),
    hoverinfo: "text",
    mode: "markers",
    legendrank: place || 99,
    marker: place
      ? { color: PALETTE[place - 1], symbol: SYMBOLS[place - 1], size, opacity: 0.85 }
      : { color: "#d3dae0", size: size - 1 },
  }));
  $("mapped").textContent =
    `The ${number(points.length)} best-connected proteins that have this embedding. Only closeness means ` +
    "anything. Drag to zoom; click a protein to see its network.";
  const place = $("map").clientWidth > 800 ? { y: 0.5 } : { orientation: "h", y: 0, yanchor: "top" };
  const legend = { ...place, itemsizing: "constant" };
  return draw("map", traces, {
    xaxis: { visible: false },
    yaxis: { visible: false },
    legend,
    showlegend: true,
  });
}

async function showMap(data) {
  const vectors = Object.keys(data.maps);
  if (!vectors.length) {
    $("map").hidden = $("embedding").querySelector(".controls").hidden = true;
    $("mapped").textContent = "The proteins have no embeddings yet. `ppigraph run` makes them.";
    return;
  }
  $("vector").replaceChildren(...vectors.map((name) => new Option(PLACED_BY[name], name)));
  $("vector").onchange = $("colour").onchange = () => drawMap(data);
  (await drawMap(data)).on("plotly_click", ({ points }) => {
    choose(data.proteins[points[0].customdata]);
    $("neighbourhood").scrollIntoView({ block: "nearest" });
  });
}
