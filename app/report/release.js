// What the species' last release or bench sheet changed.
const CHANGES = { confirmed: "Predictions confirmed", added: "Newly known", retired: "Withdrawn" };

const releaseName = (release) => `${release.source} ${release.name}`;
const panel = (heading, contents) => element("div", {}, element("h3", {}, heading), contents);

function listOfChanges(data, name) {
  const { count, pairs } = data.changes[name];
  const rows = data.pairsOf(pairs);
  const heading = `${CHANGES[name]}: ${number(count)}${rows.length < count ? ` (the first ${rows.length})` : ""}`;
  const listed =
    name === "confirmed"
      ? table(
          ["Pair", "Rank then", "Score then"],
          rows.map((pair) => [pairButtons(pair), number(pair.rank), pair.score]),
        )
      : table(
          ["Pair", "Evidence"],
          rows.map((pair) => [pairButtons(pair), pair.methods || pair.sources]),
        );
  return count ? [panel(heading, listed)] : [];
}

function showRelease(data) {
  const last = data.releases.at(-1);
  if (!last) {
    $("last-release").textContent = "No loaded file is mainly about this species.";
    return;
  }
  const first =
    " It is the first for this species. After the next, the predictions that it confirms are listed here.";
  $("last-release").textContent =
    `${releaseName(last)}, loaded on ${last.loaded_at.slice(0, 10)}.${data.releases.length === 1 ? first : ""}`;
  showFigures("release-figures", [
    [last.whole ? "pairs added" : "results added", number(last.added)],
    ...["removed", "changed", "unchanged"].map((name) => [name, number(last[name])]),
    ["predictions confirmed", number(data.changes.confirmed.count)],
  ]);
  const history = data.releases.map((each) => [
    each.file,
    each.loaded_at.slice(0, 10),
    number(each.added),
    number(each.removed),
  ]);
  $("changes").replaceChildren(
    ...Object.keys(CHANGES).flatMap((name) => listOfChanges(data, name)),
    panel("All releases", table(["File", "Loaded", "Added", "Removed"], history.reverse())),
  );
}
