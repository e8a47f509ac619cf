// A finding's card, and moving to it.

/**
 * @param {Archive} archive
 * @param {Verdict} verdict
 * @param {Finding} finding
 * @param {boolean} quote Whether to show the excerpt, which is not needed beside its highlight.
 */
function findingCard(archive, verdict, finding, quote) {
  const look = archive.look(verdict);
  const description = archive.rule(verdict.rule)?.description;
  const place = finding.source + (finding.line ? `:${finding.line}` : "") + (finding.turn ? ` · turn ${finding.turn}` : "");
  const card = el(
    "div",
    `finding ${look}`,
    el("p", "", badge(look), " ", el("b", "", verdict.rule), description && el("span", "quiet", ` ${description}`)),
    el("p", "", finding.message),
    finding.values && el("div", "values", finding.values.map(({ expr, value }) => el("span", "code", `${expr} = `, el("b", "", value)))),
    quote && finding.excerpt && el("blockquote", "", finding.excerpt),
    el("small", "quiet", place),
  );
  card.dataset.rule = verdict.rule;
  card.tabIndex = -1;
  return card;
}

/**
 * Focuses a finding and brings its text into view. Where the two are far apart, the card floats over the text.
 * @param {HTMLElement | undefined} card
 */
function reveal(card) {
  if (!card) return;
  for (const element of allIn(byId("stage"), ".focused")) element.classList.remove("focused");
  const entry = card.closest(".entry") ?? card;
  const marks = allIn(entry, `.quote[data-pins~="${card.dataset.pin}"]`);
  for (const element of [card, ...marks]) element.classList.add("focused");
  card.focus({ preventScroll: true });

  const mark = marks.find((candidate) => !candidate.closest("[hidden]"));
  if (mark) bringIntoView(mark);
  if (entry.clientHeight < innerHeight / 2) bringIntoView(entry);
  else if (!mark) bringIntoView(card);
}

/**
 * @param {ParentNode} pane
 * @param {string} [rule]
 */
function findingsIn(pane, rule) {
  return allIn(pane, ".finding").filter((card) => rule === undefined || card.dataset.rule === rule);
}
