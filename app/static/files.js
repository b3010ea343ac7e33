// CSV: reading the service's, writing it safe for spreadsheets as the service does, and saving it.

import { el } from "./dom.js";

const NUMBER = /^[-+]?\d[\d.,]*(e[-+]?\d+)?%?$/i;
// A sign that opens a cell, or would open one where a spreadsheet cuts at semicolons.
const FORMULA = /(?<=^|[;\t\r\n])(?=[\s"]*[-=+@＝＋－＠])/g;

export function readCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r\n)/gy,
  )) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  return rows.slice(0, -1);
}

export function writeCsv(rows) {
  function cell(value) {
    const text = String(value ?? "");
    const safe = NUMBER.test(text) ? text : text.replace(FORMULA, "'");
    return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  }
  return rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

export const stem = (name) => name.replace(/\.\w+$/, "");

export function save(name, text) {
  const isCsv = name.endsWith(".csv");
  // Excel garbles accents in UTF-8 that has no byte order mark.
  const mark = isCsv && /[^\0-\x7f]/.test(text) ? "\ufeff" : "";
  const href = URL.createObjectURL(
    new Blob([mark, text], { type: isCsv ? "text/csv" : "text/plain" }),
  );
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
