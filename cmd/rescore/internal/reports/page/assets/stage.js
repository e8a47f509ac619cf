// The selected run, and beside it the same case in another arm or in the iteration before.

const maxCounterparts = 100;

/** @typedef {"arm" | "before"} Side */

class Stage {
  hits = new Hits();
  #archive;
  #feedback;
  /** @type {Run | undefined} */
  #run;
  /** @type {Record<Side, Run[]>} */
  #counterparts = { arm: [], before: [] };
  /** A narrow window has room for one pane, so there the counterpart takes the run's place until the reviewer moves on. */
  #narrow = matchMedia("(max-width: 1000px)");
  /** @type {Side | null} */
  #wanted = "arm";
  #source = false;
  /** @type {[words: string[], anyMatch: boolean]} */
  #search = [[], true];

  /**
   * @param {Archive} archive
   * @param {Feedback} feedback
   */
  constructor(archive, feedback) {
    this.#archive = archive;
    this.#feedback = feedback;
    byId("side-arm").onclick = () => this.#toggleSide("arm");
    byId("side-before").onclick = () => this.#toggleSide("before");
    byId("source").onclick = () => this.#toggleSource();
    byId("panes").addEventListener("choose", (event) => this.#choose(/** @type {HTMLElement} */ (event.target)));
    this.#narrow.onchange = () => this.#drawSide(this.#narrow.matches ? null : this.#availableSide());
  }

  get run() {
    return this.#run;
  }

  /** @param {string} message */
  showMessage(message) {
    this.#run = undefined;
    byId("stage-heading").hidden = true;
    byId("panes").replaceChildren(el("p", "notice", message));
  }

  /** @param {Run} run */
  show(run) {
    this.#run = run;
    this.#counterparts = { arm: this.#archive.otherArms(run), before: this.#archive.iterationBefore(run) };
    byId("stage-heading").hidden = false;
    byId("case-name").textContent = named("case", run.case);
    byId("side-arm").hidden = this.#counterparts.arm.length === 0;
    byId("side-before").hidden = this.#counterparts.before.length === 0;
    byId("panes").replaceChildren(runPane(this.#archive, run));
    this.#drawSide(this.#narrow.matches ? null : this.#availableSide());
  }

  /** Takes away a counterpart that stands in the run's place. */
  uncover() {
    if (this.#narrow.matches) this.#drawSide(null);
  }

  /** The side that the reviewer asked for, or the other one where this run does not have it. */
  #availableSide() {
    /** @type {Side[]} */
    const preferred = this.#wanted ? [this.#wanted, "arm", "before"] : [];
    return preferred.find((side) => this.#counterparts[side].length > 0) ?? null;
  }

  /** @param {Side} side */
  #toggleSide(side) {
    if (this.#counterparts[side].length === 0) return;
    const shown = byId(`side-${side}`).ariaPressed === "true" ? null : side;
    if (!this.#narrow.matches) this.#wanted = shown;
    byId("stage").scrollIntoView({ block: "start" });
    this.#drawSide(shown);
    if (!shown) this.#choose(this.#chosen);
  }

  /**
   * @param {Side | null} side
   * @param {number} index
   */
  #drawSide(side, index = 0) {
    byId("side-arm").ariaPressed = String(side === "arm");
    byId("side-before").ariaPressed = String(side === "before");
    byId("panes").querySelector(".counterpart")?.remove();
    if (!this.#run) return;
    const runs = side ? this.#counterparts[side].slice(0, maxCounterparts) : [];
    const other = runs[index];
    const { id } = this.#narrow.matches && other ? other : this.#run;
    byId("run-id").textContent = id === this.#run.case ? "" : id;
    if (!other) return;

    const choice = el("select", "", runs.map((run) => new Option(run.arm === other.arm ? `run ${run.repeat}` : armLabel(run))));
    choice.ariaLabel = "Run to show beside";
    choice.selectedIndex = index;
    choice.onchange = () => {
      this.#drawSide(side, choice.selectedIndex);
      byId("panes").querySelector("select")?.focus();
    };
    const open = linkTo("Review", other);
    open.id = "swap";
    // A comment on another repeat of the earlier case also says what this iteration was meant to mend.
    const repeats = side === "before" ? runs.filter((run) => run !== other && run.arm === other.arm && this.#feedback.get(run)) : [];
    const comments = [other, ...repeats].map((run) => {
      const feedback = this.#feedback.get(run);
      return feedback !== null && el("p", "left-comment", reviewTag(feedback), " ", run !== other && el("span", "quiet", `on run ${run.repeat}: `), feedback);
    });
    const changes = index === 0 ? this.#archive.changes(this.#run) : null;
    const pane = runPane(this.#archive, other, {
      controls: el("div", "actions", runs.length > 1 && choice, open),
      opening: [...comments, ...(side === "before" ? [changeList(this.#archive, other, this.#run), diffList(changes)] : [])],
    });
    pane.classList.add("counterpart");
    byId("panes").append(pane);
    this.#chooseViews(pane, []);
    // The iteration before opens at what changed.
    if (side === "arm" && this.#chosen) revealLike(pane, this.#chosen);
  }

  /** The finding that the reviewer is at, in the run under review. */
  get #chosen() {
    return this.#findings().find((card) => card.matches(".focused"));
  }

  /**
   * Goes to a finding, and takes the other arm along.
   * @param {HTMLElement | undefined} card
   */
  #choose(card) {
    if (!card) return;
    const [beside] = allIn(byId("panes"), ".counterpart");
    if (beside && !beside.contains(card) && byId("side-arm").ariaPressed === "true") revealLike(beside, card);
    if (beside && !beside.contains(card)) this.uncover();
    reveal(card);
    card.focus({ preventScroll: true });
  }

  /** The scrolling part of the run under review. */
  get body() {
    return /** @type {HTMLElement | null} */ (byId("panes").querySelector(".entries"));
  }

  /** Lets the keys that scroll work on the run. */
  focus() {
    (this.body ?? byId("stage")).focus({ preventScroll: true });
  }

  /**
   * @param {string[]} words
   * @param {boolean} anyMatch
   */
  markHits(words, anyMatch) {
    this.#search = [words, anyMatch];
    if (this.body) this.#chooseViews(this.body, words);
    this.hits.mark(this.body, words, anyMatch);
  }

  /**
   * Shows the source if it was asked for, and wherever a searched word or a mark is only there, as the address of a link is.
   * @param {ParentNode} parent
   * @param {string[]} words
   */
  #chooseViews(parent, words) {
    for (const views of allIn(parent, ".views")) {
      const [formatted, source] = /** @type {HTMLElement[]} */ ([...views.children]);
      /** @type {(view: HTMLElement, word: string) => boolean} */
      const has = (view, word) => folded(view.textContent ?? "").includes(word);
      /** @param {HTMLElement} view */
      const pinsIn = (view) => new Set(allIn(view, ".quote").flatMap((mark) => mark.dataset.pins?.split(" ")));
      const hidesMark = pinsIn(source).size > pinsIn(formatted).size;
      formatted.hidden = this.#source || hidesMark || words.some((word) => has(source, word) && !has(formatted, word));
      source.hidden = !formatted.hidden;
    }
  }

  #toggleSource() {
    this.#source = !this.#source;
    byId("source").ariaPressed = String(this.#source);
    this.#chooseViews(byId("panes"), []);
    this.markHits(...this.#search);
    if (this.#chosen === document.activeElement) this.#choose(this.#chosen);
  }

  /** @param {string} [rule] */
  #findings(rule) {
    return this.body ? findingsIn(this.body, rule) : [];
  }

  /** @param {string} rule */
  revealRule(rule) {
    this.#choose(this.#findings(rule)[0]);
  }

  /** @param {1 | -1} direction */
  stepFinding(direction) {
    const cards = this.#findings();
    const current = cards.findIndex((card) => card.matches(".focused"));
    this.#choose(cards.at((current < 0 && direction < 0 ? -1 : current + direction) % cards.length));
  }

  toggleCalls() {
    const folds = /** @type {HTMLDetailsElement[]} */ (allIn(byId("panes"), ".call, .file"));
    const open = folds.some((fold) => !fold.open);
    for (const fold of folds) fold.open = open;
  }

  togglePreviews() {
    for (const toggle of allIn(byId("panes"), "button.preview").reverse()) toggle.click();
  }
}
