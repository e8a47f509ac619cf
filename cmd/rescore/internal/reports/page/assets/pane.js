// One run: its verdicts and grades, its conversation with the findings in place, and its files.

const speakers = new Map([["user", "User"], ["reply", "Assistant"], ["ask", "Assistant asks"]]);

/**
 * @param {Archive} archive
 * @param {Run} run
 * @param {{controls?: Child, opening?: Child[]}} extras What a run that stands beside another adds to its header and body.
 */
function runPane(archive, run, { controls, opening = [] } = {}) {
  const conversation = archive.conversation(run);
  const { entries = [], files = [], unrecorded, unsure } = conversation ?? {};
  const outputs = new Outputs(files, archive.attachments(run));
  const cards = new FindingCards(archive, run);

  let turn = 0;
  const talk = entries.flatMap((entry) => {
    const opens = entry.turn !== undefined && entry.turn !== turn;
    turn = entry.turn ?? turn;
    return [opens && landmark(el("h4", "turn", `Turn ${turn}`), `turn ${turn}`), cards.around(entry, entryNode(entry))];
  });
  const produced = files.flatMap((file) => [
    file.kind === "narrative" && el("h4", "turn", "The agent’s own account"),
    cards.around(file, file.kind === "gap" ? entryNode(file) : landmark(outputs.node(file), nameOf(file))),
  ]);
  const fileCount = files.filter(({ kind }) => kind === "file").length;
  const filesHeading = el("h4", "turn", "Files");
  const grades = run.grades && gradeList(run.grades);
  const absence = archive.data.saved
    ? "Conversations are not in saved results."
    : "This conversation was left out to keep the page quick. Read it with rescore show, or narrow the page with --where.";

  const pane = el("article", "card pane");
  const header = el(
    "header",
    "",
    el("div", "heading", el("h3", "", badge(archive.standing(run)), " ", runLabel(run)), controls),
    el(
      "div",
      "chips",
      run.baseline && el("span", "tag", "baseline"),
      retiredTag(run),
      grades && button("plain", () => showGrades(grades), gradeBadge(run)),
      verdictButtons(archive, run, pane),
      fileCount > 0 && button("tag to-files", () => bringIntoView(filesHeading, "start"), `${counted(fileCount, "file")} ↓`),
    ),
  );
  const body = el(
    "div",
    "entries",
    opening,
    el("div", "summary", el("p", "quiet facts", run.facts?.join(" · ")), passedRules(archive, run), grades),
    (run.notes ?? []).map((note) => el("p", "notice", note)),
    cards.unpinned(),
    !conversation && el("p", "notice", absence),
    talk,
    fileCount > 0 && filesHeading,
    produced,
    unsure && el("p", "quiet unsure", `There may be more files: ${unsure}.`),
    unrecorded && el("p", "quiet", `Not recorded: ${unrecorded.join(", ")}.`),
  );
  body.tabIndex = -1;
  pane.append(header, body);
  return pane;
}

/**
 * Names a part of a run that the run beside it may have too.
 * @param {HTMLElement} element
 * @param {string} name
 */
function landmark(element, name) {
  element.dataset.landmark = name;
  return element;
}

/**
 * Says why a run that did not pass leaves the exit status alone.
 * @param {Run} run
 */
function retiredTag({ retired, baseline, status }) {
  const wouldCount = !baseline && ["fail", "unknown"].includes(status);
  return retired && wouldCount && el("span", "tag retired", "repeated later, so not counted");
}

/** @param {HTMLElement} grades */
function showGrades(grades) {
  for (const fold of grades.querySelectorAll("details")) fold.open = true;
  bringIntoView(grades, "start");
}

/** @param {Entry} entry */
function entryNode(entry) {
  if (entry.kind === "call") return callNode(entry);
  if (!entry.text) return el("p", "cut", entry.title);
  return el("div", `message ${entry.kind}`, el("small", "speaker", speakers.get(entry.kind)), passageNode(entry.text, "prose"));
}

/**
 * @param {HTMLElement} node A call or a file.
 * @param {number} pin
 */
function markName(node, pin) {
  const [name] = allIn(node, "summary b");
  name.classList.add("quote");
  name.dataset.pins = `${name.dataset.pins ?? ""} ${pin}`;
}

/** Makes each of a run's findings into a card, once. */
class FindingCards {
  #archive;
  #verdicts;
  /** @type {Set<Finding>} */
  #pinned = new Set();

  /**
   * @param {Archive} archive
   * @param {Run} run
   */
  constructor(archive, run) {
    this.#archive = archive;
    this.#verdicts = new Map(run.verdicts?.map((verdict) => [verdict.rule, verdict]));
  }

  /**
   * Findings follow the text that they are about. Those about a whole file come before it, since it may be long.
   * @param {Entry} entry
   * @param {HTMLElement} node
   */
  around(entry, node) {
    if (!entry.findings) return node;
    const group = el("div", "entry", node);
    for (const [index, pin] of entry.findings.entries()) {
      const verdict = this.#verdicts.get(pin.rule);
      const finding = verdict?.findings?.[pin.finding];
      if (!verdict || !finding) continue;
      this.#pinned.add(finding);
      const passages = [entry.text, entry.command, entry.output];
      const isMarked = passages.some((passage) => passage?.marks?.some((mark) => mark[2] === index));
      const isCut = passages.some((passage) => passage?.before || passage?.after);
      if (pin.named) markName(node, index);
      const card = findingCard(this.#archive, verdict, finding, !pin.quoted || Boolean(isCut && !isMarked));
      card.dataset.pin = String(index);
      card.dataset.near = node.dataset.landmark ?? `turn ${entry.turn}`;
      if (isMarked || !node.matches(".file")) group.append(card);
      else node.before(card);
    }
    return group;
  }

  /** The findings that no entry took. Call it after `around`. */
  unpinned() {
    return [...this.#verdicts.values()].flatMap((verdict) =>
      (verdict.findings ?? []).filter((finding) => !this.#pinned.has(finding)).map((finding) => findingCard(this.#archive, verdict, finding, true)),
    );
  }
}
