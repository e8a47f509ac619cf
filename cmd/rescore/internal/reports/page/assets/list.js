// The filtered list of runs, a page at a time.

const pageSize = 100;
const everyIteration = "*";

class RunList {
  #archive;
  #feedback;
  #page = 0;
  /** @type {Run[]} */
  matches;
  /** @type {Run | undefined} */
  selected;

  /**
   * @param {Archive} archive
   * @param {Feedback} feedback
   */
  constructor(archive, feedback) {
    this.#archive = archive;
    this.#feedback = feedback;
    this.matches = archive.runs;
    byId("earlier").onclick = () => this.#turnTo(this.#page - 1);
    byId("later").onclick = () => this.#turnTo(this.#page + 1);
  }

  /** Applies the filters. Matches then stay put, so that a run does not vanish as it is reviewed. */
  filter() {
    const words = searchTerms();
    const iteration = field("iteration").value;
    /** @type {Record<string, (run: Run) => unknown>} */
    const tests = {
      all: () => true,
      failures: (run) => run.status === "fail" && !run.baseline,
      baseline: (run) => run.status === "fail" && run.baseline,
      warnings: (run) => this.#archive.warnings(run),
      unknown: (run) => run.status === "unknown" || run.verdicts?.some((verdict) => verdict.status === "unknown"),
      grades: (run) => run.grades?.some((grade) => grade.passed === false),
      comments: (run) => this.#feedback.get(run),
      unreviewed: (run) => this.#feedback.get(run) === null,
    };
    /** @type {(run: Run, word: string) => boolean} */
    const mentions = (run, word) => this.#archive.searchable(run).includes(word) || folded(this.#feedback.get(run) ?? "").includes(word);
    this.matches = this.#archive.runs
      .filter(tests[field("show").value])
      .filter((run) => iteration === everyIteration || run.iteration === iteration)
      .filter((run) => words.every((word) => mentions(run, word)));
    const { cut, unseen, total, runs, saved } = this.#archive.data;
    const partial = cut + unseen + total - runs.length;
    byId("unsearched").hidden = words.length === 0 || partial === 0;
    byId("unsearched").textContent = saved
      ? "Saved results have no conversations to search."
      : `Search cannot see the text that was left out of ${counted(partial, "run")}. Narrow the page with --where, or use rescore query.`;
  }

  /** Drops the search, and sets the other filters. */
  reset(show = "all", iteration = everyIteration) {
    field("search").value = "";
    field("show").value = show;
    field("iteration").value = iteration;
    this.filter();
  }

  /** The selected run, or the first that matches if the filters hide that. */
  get resumed() {
    return this.matches[Math.max(0, this.#position())];
  }

  /** @param {Run | undefined} run */
  select(run) {
    this.selected = run;
    this.#turnTo(Math.floor(Math.max(0, this.#position()) / pageSize));
  }

  /** @param {1 | -1} direction */
  neighbour(direction) {
    return this.matches[this.#position() + direction];
  }

  nextUnreviewed() {
    const after = this.#position() + 1;
    return [...this.matches.slice(after), ...this.matches.slice(0, after)].find((run) => this.#feedback.get(run) === null);
  }

  #position() {
    return this.selected ? this.matches.indexOf(this.selected) : -1;
  }

  /** @param {number} page */
  #turnTo(page) {
    this.#page = page;
    this.draw();
    // Only the list scrolls. On a phone, scrollIntoView would move the whole page.
    const list = byId("list");
    const [item] = allIn(list, "[aria-current]");
    const top = item?.offsetTop ?? 0;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + (item?.offsetHeight ?? 0) - list.clientHeight));
  }

  draw() {
    const from = this.#page * pageSize;
    const runs = this.matches.slice(from, from + pageSize);
    const to = from + runs.length;
    const stop = runs.find((run) => run === this.selected) ?? runs[0];
    byId("list").replaceChildren(...runs.map((run) => this.#item(run, run === stop)));
    byId("range").textContent = runs.length ? `${grouped(from + 1)}–${grouped(to)} of ${grouped(this.matches.length)}` : "No run matches";
    field("earlier").disabled = from === 0;
    field("later").disabled = to === this.matches.length;
  }

  /**
   * @param {Run} run
   * @param {boolean} tabStop The list is one stop for the Tab key.
   */
  #item(run, tabStop) {
    const link = linkTo("", run);
    const warnings = this.#archive.warnings(run);
    const warned = run.status === "pass" && warnings > 0 && badge("warn", counted(warnings, "warning"));
    const tags = el("span", "tags", retiredTag(run), warned, gradeBadge(run), reviewTag(this.#feedback.get(run)));
    link.append(el("b", "", named("case", run.case)), badge(this.#archive.standing(run)), el("small", "quiet", runLabel(run)), tags);
    link.title = run.id;
    link.tabIndex = tabStop ? 0 : -1;
    if (run === this.selected) link.setAttribute("aria-current", "true");
    return el("li", "", link);
  }
}
