// A tool call: its arguments, or the diff of an edit, and its result.

/** @param {Entry} entry */
function callNode(entry) {
  const summary = el(
    "summary",
    "",
    el("b", "", entry.title),
    entry.subagent && el("span", "tag", "subagent"),
    entry.failed && badge("fail", "failed"),
    el("span", "detail quiet", entry.detail ?? entry.text?.text.slice(0, 200)),
  );
  const formatted = entry.diff ? diffBlock(entry.diff) : entry.text && argumentList(entry.text);
  const source = entry.text && sourceBlock(entry.text);
  const details = el(
    "details",
    "call",
    summary,
    formatted && source ? twoViews(formatted, source) : source,
    el("small", "speaker", entry.output ? "Result" : "No result was recorded"),
    entry.output && sourceBlock(entry.output),
  );
  details.open = Boolean(entry.findings);
  return details;
}

/**
 * The names and values of a call's arguments. There are none where they are not JSON, or were cut.
 * @param {Passage} passage
 */
function argumentsOf(passage) {
  return Object.entries(parseJSON(passage.text) ?? {}).map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
}

/** @param {Passage} passage */
function argumentList(passage) {
  const rows = argumentsOf(passage).flatMap(([name, value]) => [el("dt", "quiet", name), el("dd", "", el("pre", "", value))]);
  return rows.length > 0 ? el("dl", "arguments", rows) : null;
}

/** @param {Passage} passage */
function diffBlock(passage) {
  const lines = passage.text.replace(/^@@\n/, "").split(/(?<=\n)/);
  /** @param {string} line */
  const styleOf = (line) => (/^(@@|\*\*\* )/.test(line) ? "quiet" : line[0] === "+" ? "added pass" : line[0] === "-" ? "removed fail" : "");
  return el("pre", "diff", lines.map((line) => el("span", styleOf(line), line)), cutNotice(passage.after));
}
