// What every part of the page uses. Names come from users' files, so they only ever become text.
"use strict";

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const KNOWN = "#0072b2";
const PREDICTED = "#d55e00";
const PALETTE = [KNOWN, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", PREDICTED, "#000000"];
const INK = "#1c2733";
const GREY = "#b4bec8";

const $ = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const percent = (share) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headings)), body);
}

function showFigures(id, figures) {
  const figure = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  $(id).replaceChildren(...figures.map(figure));
}

function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, place) => {
    const row = {};
    for (const name of names) row[name] = columns[name][place];
    return row;
  });
}

// Asks the network view to centre on a protein, and to point out one of its partners.
function choose(protein, partner) {
  document.dispatchEvent(new CustomEvent("choose", { detail: { protein, partner } }));
}

function pairButtons({ a, b }) {
  const button = (protein, partner) => {
    const onclick = () => {
      choose(protein, partner);
      $("neighbourhood").scrollIntoView({ block: "nearest" });
    };
    const title = [protein.id, protein.name].filter(Boolean).join(": ");
    return element("button", { className: "protein", title, onclick }, protein.label);
  };
  return element("span", { className: "pair" }, button(a, b), " – ", button(b, a));
}

// Plotly reads a subset of HTML, and %{...}, in its labels.
const plain = (text) => text.replace(/[&<>%$]/g, (character) => `&#${character.charCodeAt(0)};`);
const wrapped = (text) => (text.match(/\S.{0,56}(?=\s|$)|\S{1,57}/g) ?? []).map(plain).join("<br>");

function tooltip(protein, ...lines) {
  const more = [protein.name, ...lines].filter(Boolean).map(wrapped);
  return [`<b>${plain(protein.label)}</b> ${plain(protein.id)}`, ...more].join("<br>");
}

function draw(id, traces, layout, config = {}) {
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: INK };
  const hoverlabel = { bgcolor: "white", bordercolor: GREY, align: "left", font };
  return Plotly.react(
    id,
    traces,
    { font, hoverlabel, hovermode: "closest", margin: { l: 0, r: 0, t: 0, b: 0 }, ...layout },
    {
      responsive: true,
      displaylogo: false,
      modeBarButtons: [["zoomIn2d", "zoomOut2d", "resetScale2d", "toImage"]],
      toImageButtonOptions: { format: "svg", filename: id },
      ...config,
    },
  );
}
