// The service's CSV: reading it for a table, and saving it. The service makes it safe for spreadsheets.

import { el } from "./dom.js";

/** The rows as objects, keyed by the header. */
export function readCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r\n)/gy,
  )) {
    rows.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end !== ",") rows.push([]);
  }
  const [header, ...records] = rows.slice(0, -1);
  return records.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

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
