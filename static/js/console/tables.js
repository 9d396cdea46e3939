// Gives every table of results two buttons, which copy it as LaTeX and for a word processor.
// It imports nothing, because the stand-alone report carries it inline.

const SAID_FOR_MS = 2000;

// Reading a table

function wordsIn(node) {
  const copy = node.cloneNode(true);
  for (const each of copy.querySelectorAll("svg, button, video, [hidden]")) each.remove();
  for (const each of copy.querySelectorAll("br, div, p, li")) each.before(" ");
  for (const tag of copy.querySelectorAll(".tag")) {
    if (tag.textContent.trim() !== copy.textContent.trim()) tag.append(")");
    if (tag.lastChild?.data === ")") tag.prepend(" (");
  }
  return copy.textContent.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

function titleOf(table) {
  const headings = [...(table.closest("section") ?? document).querySelectorAll("h2, h3")];
  const before = (heading) =>
    heading.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_FOLLOWING;
  const title = table.caption ?? headings.findLast(before);
  return title ? wordsIn(title) : document.title;
}

/** A cell that spans rows leaves empty ones below it, so that every row has all the columns. */
function gridOf(table) {
  const rows = [...table.rows].map(() => []);
  for (const [at, row] of [...table.rows].entries()) {
    let column = 0;
    for (const cell of row.cells) {
      while (rows[at][column]) column += rows[at][column].span;
      const read = { column, span: cell.colSpan, isNumber: cell.matches(".number") };
      rows[at][column] = { ...read, text: wordsIn(cell), isHeading: cell.scope === "rowgroup" };
      for (const below of rows.slice(at + 1, at + cell.rowSpan)) {
        below[column] = { ...read, text: "" };
      }
    }
  }
  return [...table.rows].map((row, at) => ({
    cells: rows[at].filter(Boolean),
    isHead: row.parentNode === table.tHead,
    beginsGroup: at > 0 && row.sectionRowIndex === 0,
  }));
}

/** A copy has no page around it, so its caption says if the data are a pilot's or simulated. */
function read(table) {
  const caveat = document.querySelector("[data-caveat]")?.dataset.caveat;
  const title = titleOf(table);
  return { caption: caveat ? `${title}. ${caveat}` : title, rows: gridOf(table) };
}

// LaTeX

const GREEK = { α: "alpha", β: "beta", θ: "theta", κ: "kappa", μ: "mu", ν: "nu", ρ: "rho" };
const IN_MATH = {
  ...{ "−": "-", "′": "'", "″": "''", "<": "<", ">": ">", "|": "|", "±": "\\pm", "×": "\\times" },
  ...{ "≤": "\\leq", "≥": "\\geq", "≈": "\\approx", "≠": "\\neq", "·": "\\cdot", "∞": "\\infty" },
  ...{ "→": "\\rightarrow", "←": "\\leftarrow", "²": "^2", "³": "^3", Δ: "\\Delta", Σ: "\\Sigma" },
  ...Object.fromEntries(Object.entries(GREEK).map(([letter, name]) => [letter, `\\${name}`])),
};
const IN_TEXT = {
  ...Object.fromEntries([..."&%$#_{}"].map((sign) => [sign, `\\${sign}`])),
  ...Object.fromEntries(Object.entries(IN_MATH).map(([sign, code]) => [sign, `$${code}$`])),
  ...{ "\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}" },
  ...{ "–": "--", "—": "---", "…": "\\dots{}", "“": "``", "”": "''", "‘": "`", "’": "'" },
  ...{ '"': "''", "`": "\\textasciigrave{}", "£": "\\pounds{}", "€": "\\texteuro{}" },
  // At the start of a row, these would be read as part of the line break before it.
  ...{ "[": "{[}", "]": "{]}", "*": "{*}" },
};
// A page of the class `article`, in characters and in lines of a small table.
const [PAGE_WIDTH, PAGE_LINES] = [74, 44];
const SMALLER = [
  ["small", 1],
  ["footnotesize", 1.08],
  ["scriptsize", 1.22],
  ["tiny", 1.5],
];

const escaped = (text) =>
  text.replace(/-(?=-)|[^-]/gu, (sign) => (sign === "-" ? "-{}" : (IN_TEXT[sign] ?? sign)));
const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);
const longest = (texts) => Math.max(1, ...texts.map((text) => text.length));

/** The largest type in which the table fits the page, and each column's width in characters. */
function layoutOf(rows) {
  const count = Math.max(...rows.map(({ cells }) => sum(cells.map((cell) => cell.span))));
  const columns = Array.from({ length: count }, (_, at) => {
    const own = (some) => some.flatMap((row) => row.cells.filter((cell) => cell.column === at));
    const cells = own(rows).filter((cell) => cell.span === 1);
    const body = own(rows.filter((row) => !row.isHead));
    const whole = (cell) => cell.isNumber && body.includes(cell) && cell.text.length < 20;
    const pieces = cells.flatMap((cell) => (whole(cell) ? cell.text : cell.text.split(" ")));
    return {
      isNumber: cells.some((cell) => cell.isNumber),
      // A short word has more than its share of capitals.
      least:
        Math.min(longest(pieces), 20) + (longest(cells.map((cell) => cell.text)) > longest(pieces)),
      most: longest(cells.map((cell) => cell.text)),
    };
  });
  const room = (scale) => PAGE_WIDTH * scale - 2 * count - sum(columns.map((each) => each.least));
  const [size, scale] = SMALLER.find(([, each]) => room(each) >= 0) ?? SMALLER.at(-1);
  // What is left goes to the columns by how much they have to say, so that rows stay low.
  const weight = (column) => Math.sqrt(column.most - column.least);
  const byNeed = columns.toSorted((a, b) => weight(a) - weight(b));
  let spare = Math.max(room(scale), 0);
  for (const [done, column] of byNeed.entries()) {
    const share = (spare * weight(column)) / (sum(byNeed.slice(done).map(weight)) || 1);
    column.width = Math.min(column.most, column.least + Math.floor(share));
    spare -= column.width - column.least;
  }
  return { size, columns, page: PAGE_WIDTH * scale };
}

function latexRow(row, { columns, page }) {
  let lines = 1;
  const cells = row.cells.map(({ text, column, span, isNumber, isHeading }) => {
    const width = sum(columns.slice(column, column + span).map((each) => each.width + 2)) - 2;
    // A hash or an address has no space at which to break.
    const broken = text.split(/(?<=\S{20})(?=\S)/u);
    let content = escaped(text);
    if (text.length > width) {
      lines = Math.max(lines, Math.ceil(text.length / (0.85 * width)));
      if (broken.length > 1) content = broken.map(escaped).join("\\allowbreak{}");
      const box = `\\parbox[${row.isHead ? "b" : "t"}]{${(width / page).toFixed(3)}\\linewidth}`;
      content = `${box}{\\ragged${isNumber ? "left" : "right"}\\strut ${content}\\strut}`;
    }
    if (isHeading) content = `{\\itshape ${content}}`;
    return span > 1
      ? `\\multicolumn{${span}}{${column ? "" : "@{}"}l${column + span < columns.length ? "" : "@{}"}}{${content}}`
      : content;
  });
  return { ...row, lines, code: `    ${cells.join(" & ")} \\\\` };
}

function asLatex({ caption, rows }) {
  const layout = layoutOf(rows);
  const written = rows.map((row) => latexRow(row, layout));
  const head = written.filter((row) => row.isHead).map((row) => row.code);
  // A float cannot break, so a long table becomes several.
  const pages = [[]];
  for (const row of written.filter((each) => !each.isHead)) {
    const lines = sum(pages.at(-1).map((each) => each.lines));
    if (lines && lines + row.lines > PAGE_LINES - 4) pages.push([]);
    pages.at(-1).push(row);
  }
  const code = pages.flatMap((body, page) => [
    "\\begin{table}",
    `  \\centering\\${layout.size}\\setlength{\\tabcolsep}{4pt}`,
    `  \\caption{${escaped(caption)}${page ? " (continued)" : ""}}\\smallskip`,
    `  \\begin{tabular}{@{}${layout.columns.map((each) => (each.isNumber ? "r" : "l")).join("")}@{}}`,
    "    \\toprule",
    ...(head.length ? [...head, "    \\midrule"] : []),
    ...body.flatMap((row, at) =>
      at && row.beginsGroup ? ["    \\addlinespace", row.code] : row.code,
    ),
    "    \\bottomrule",
    "  \\end{tabular}",
    "\\end{table}",
  ]);
  const needs = ["% Needs \\usepackage{booktabs}."];
  if (/[^\n -\u017f]/u.test(code.join(""))) {
    needs.push("% Some of its characters need XeLaTeX or LuaLaTeX, and a font that has them.");
  }
  return { "text/plain": `${[...needs, ...code].join("\n")}\n` };
}

// Word processors and spreadsheets

const RULE = "1px solid black";

/** A spreadsheet would run text that begins like a formula. */
const asPlain = ({ text, isNumber }) =>
  /^[=+\-@"]/.test(text) && !(isNumber && /^[+-]\d/.test(text)) ? `'${text}` : text;

function forWord({ caption, rows }) {
  const table = document.createElement("table");
  table.setAttribute("style", "border-collapse:collapse");
  for (const [at, { cells, isHead }] of rows.entries()) {
    const section = isHead ? table.createTHead() : (table.tBodies[0] ?? table.createTBody());
    const row = section.insertRow();
    const endsPart = at === rows.length - 1 || (isHead && !rows[at + 1].isHead);
    for (const { text, span, isNumber, isHeading } of cells) {
      const cell = row.appendChild(document.createElement(isHead ? "th" : "td"));
      const style = [
        `padding:2pt 6pt;vertical-align:top;text-align:${isNumber ? "right" : "left"}`,
        isHeading && "font-style:italic",
        at === 0 && `border-top:${RULE}`,
        endsPart && `border-bottom:${RULE}`,
        !isNumber && 'mso-number-format:"\\@"',
      ];
      cell.setAttribute("style", style.filter(Boolean).join(";"));
      Object.assign(cell, { textContent: text }, span > 1 && { colSpan: span });
    }
  }
  const title = Object.assign(document.createElement("p"), { textContent: caption });
  const lines = rows.map(({ cells }) =>
    cells.map((cell) => asPlain(cell) + "\t".repeat(cell.span - 1)).join("\t"),
  );
  return {
    "text/html": `<meta charset="utf-8">${title.outerHTML}${table.outerHTML}`,
    "text/plain": `${[asPlain({ text: caption }), ...lines].join("\n")}\n`,
  };
}

// The clipboard

/** Over plain HTTP there is no `navigator.clipboard`, but a page may still answer a copy. */
async function copy(contents) {
  const entries = Object.entries(contents);
  try {
    const blobs = entries.map(([type, text]) => [type, new Blob([text], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    const answer = (event) => {
      for (const [type, text] of entries) event.clipboardData.setData(type, text);
      event.preventDefault();
    };
    document.addEventListener("copy", answer);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", answer);
    return isCopied;
  }
}

for (const table of document.querySelectorAll("main table")) {
  const buttons = Object.assign(document.createElement("p"), { className: "downloads copies" });
  const said = Object.assign(document.createElement("span"), { role: "status" });
  buttons.append(said);
  for (const [label, write] of [
    ["Copy as LaTeX", asLatex],
    ["Copy for Word", forWord],
  ]) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      textContent: label,
      ariaLabel: `${label}: ${titleOf(table)}`,
      onclick: async () => {
        const isCopied = await copy(write(read(table)));
        said.textContent = isCopied ? "Copied" : "The browser did not allow copying";
        if (isCopied) setTimeout(() => said.replaceChildren(), SAID_FOR_MS);
      },
    });
    buttons.append(button);
  }
  // In a grid of tables, the buttons must stay with their own.
  const holder = document.createElement("div");
  holder.className = "copyable";
  table.replaceWith(holder);
  holder.append(table, buttons);
}
