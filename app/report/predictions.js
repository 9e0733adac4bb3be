// The searchable table.
const ROWS_AT_ONCE = 50;

// A word that is a protein's name means that protein; any other may be part of a name, description or reason.
function matcher(data, word) {
  const named = data.named.get(word);
  const some = new Set(named ?? data.proteins.filter((protein) => protein.words.includes(word)));
  return (pair) =>
    some.has(pair.a) || some.has(pair.b) || (!named && pair.reason.toLowerCase().includes(word));
}

function predictionRow(pair) {
  const bar = element("span", { style: `width: ${Math.max(2, 100 * pair.score)}%` });
  const score = pair.score < 0.001 ? "<0.001" : pair.score.toFixed(pair.score < 0.1 ? 3 : 2);
  const row = element(
    "tr",
    {},
    element("td", { className: "number" }, number(pair.rank)),
    element("td", {}, pairButtons(pair)),
    element("td", { className: "score" }, score, bar),
    element("td", { className: "why" }, pair.reason),
  );
  row.onclick = (event) => {
    $("rows").querySelector(".chosen")?.classList.remove("chosen");
    row.classList.add("chosen");
    if (event.target.tagName !== "BUTTON") choose(pair.a, pair.b);
  };
  return row;
}

function whatIsListed({ predicted, counts, limits }) {
  if (!predicted.length) return "There are no predictions yet. `ppigraph train` makes them.";
  const some = ` of ${number(counts.predicted)}: the best ${number(limits.best)}, and each protein's best ${limits.each}`;
  return (
    `${counted(predicted.length, "prediction")}${predicted.length < counts.predicted ? some : ""}. ` +
    "A score is the chance of an interaction if the sources lack one in ten; it is not a bench yield."
  );
}

function showPredictions(data) {
  let found;
  const showMore = () => {
    const shown = $("rows").children.length;
    $("rows").append(...found.slice(shown, shown + ROWS_AT_ONCE).map(predictionRow));
    $("more").hidden = $("rows").children.length === found.length;
  };
  const search = () => {
    const words = $("search")
      .value.toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const tests = words.map((word) => matcher(data, word));
    found = data.predicted.filter((pair) => tests.every((test) => test(pair)));
    $("found").textContent = words.length
      ? `${counted(found.length, "prediction")} found.`
      : whatIsListed(data);
    $("rows").replaceChildren();
    showMore();
    if (words.length === 1 && data.named.has(words[0])) choose(data.named.get(words[0])[0]);
  };
  $("search").oninput = search;
  $("more").onclick = showMore;
  search();
  $("rows").firstChild?.classList.add("chosen"); // the network view starts at this pair
}
