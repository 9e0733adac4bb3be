// Unpacks one species' data and fills in the page, the top first.
async function unpack(id) {
  const packed = atob($(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < packed.length; place++) bytes[place] = packed.charCodeAt(place);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// Rows for columns, and proteins for their numbers.
function linked(raw) {
  const proteins = rowsOf(raw.proteins);
  const named = new Map();
  proteins.forEach((protein, place) => {
    const words = [protein.label, protein.id, ...protein.aliases, protein.name ?? ""].join(" ").toLowerCase();
    Object.assign(protein, { place, words, known: new Map() });
  });
  // A synonym counts only where it is no other protein's own name.
  for (const namesOf of [
    (protein) => protein.aliases,
    (protein) => [protein.label],
    (protein) => [protein.id],
  ]) {
    const tier = new Map();
    for (const protein of proteins) {
      for (const name of namesOf(protein).map((each) => each.toLowerCase()))
        tier.get(name)?.push(protein) ?? tier.set(name, [protein]);
    }
    tier.forEach((owners, name) => named.set(name, owners));
  }
  const pairsOf = (columns) =>
    rowsOf({ ...columns, a: columns.a.map((n) => proteins[n]), b: columns.b.map((n) => proteins[n]) });
  const known = pairsOf(raw.known);
  for (const pair of known) {
    pair.a.known.set(pair.b, pair);
    pair.b.known.set(pair.a, pair);
  }
  return { ...raw, proteins, named, pairsOf, known, predicted: pairsOf(raw.predicted) };
}

function showHeader({ name, simulated, counts, model, releases }) {
  const latest = new Map(releases.map((each) => [each.source, each.whole ? releaseName(each) : each.source]));
  const trained = model && `${model.kind} model, trained on ${model.trained_at.slice(0, 10)}`;
  $("title").textContent = name;
  $("origin").textContent = [[...latest.values()].join(", "), trained].filter(Boolean).join(" · ");
  $("simulated").hidden = !simulated;
  showFigures("figures", [
    ["proteins", number(counts.proteins)],
    ["known interactions", number(counts.known)],
    ["predicted", number(counts.predicted)],
  ]);
}

async function main() {
  const plotlyLoaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const breathe = () => new Promise((resolve) => setTimeout(resolve));
  const asked = location.hash.slice(1);
  if ($(`data-${asked}`)) $("species").value = asked;
  $("species").onchange = () => (location.hash = $("species").value);
  addEventListener("hashchange", () => location.reload());

  const data = linked(await unpack(`data-${$("species").value}`));
  showHeader(data);
  showPredictions(data);
  performance.mark("table");
  await plotlyLoaded;
  const parts = { network: showNetwork, model: showModel, release: showRelease, map: showMap };
  for (const [name, show] of Object.entries(parts)) {
    await show(data);
    performance.mark(name);
    await breathe();
  }
  document.body.dataset.ready = "";
}

main();
