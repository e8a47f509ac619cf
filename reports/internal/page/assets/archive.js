// The runs that the page carries.

class Archive {
  /** @type {Data} */
  data = JSON.parse(byId("data").textContent ?? "");
  runs = this.data.runs;
  #rules = new Map(this.data.rules.map((rule) => [rule.name, rule]));
  #byId = new Map(this.runs.map((run) => [run.id, run]));
  #indexes = new Map(this.runs.map((run, index) => [run, index]));
  /** @type {Map<Run, string>} */
  #searchable = new Map();

  /** @param {string} id */
  find(id) {
    return this.#byId.get(id);
  }

  /** @param {string} name */
  rule(name) {
    return this.#rules.get(name);
  }

  /**
   * A failure that does not gate is only a warning.
   * @param {Verdict} verdict
   */
  look(verdict) {
    return verdict.status === "fail" && this.rule(verdict.rule)?.severity === "warn" ? "warn" : verdict.status;
  }

  /**
   * @param {Run} run
   * @returns {Conversation | null}
   */
  conversation(run) {
    return this.#parse("conversation", run);
  }

  /**
   * The bytes of the run's images and documents, in base64, by path.
   * @param {Run} run
   * @returns {Map<string, string>}
   */
  attachments(run) {
    return new Map(Object.entries(this.#parse("attachments", run) ?? {}));
  }

  /**
   * @param {string} kind
   * @param {Run} run
   */
  #parse(kind, run) {
    return JSON.parse(document.getElementById(`${kind}-${this.#indexes.get(run)}`)?.textContent ?? "null");
  }

  /**
   * The same case in the other arms of the same iteration, the best match first.
   * @param {Run} run
   */
  otherArms(run) {
    const others = this.runs.filter((other) => other.case === run.case && other.iteration === run.iteration && other.arm !== run.arm);
    return nearestFirst(others, run, (other) => other.baseline !== run.baseline);
  }

  /**
   * The same case in the last earlier iteration that has it, the best match first.
   * @param {Run} run
   */
  iterationBefore(run) {
    const sameCase = this.runs.filter((other) => other.case === run.case);
    const earlier = this.data.iterations.slice(0, this.data.iterations.indexOf(run.iteration));
    const iteration = earlier.findLast((label) => sameCase.some((other) => other.iteration === label));
    const others = sameCase.filter((other) => other.iteration === iteration);
    const hasArm = others.some((other) => other.arm === run.arm);
    return nearestFirst(others, run, (other) => (hasArm ? other.arm === run.arm : other.baseline === run.baseline));
  }

  /**
   * All of a run's text, in lower case.
   * @param {Run} run
   */
  searchable(run) {
    let text = this.#searchable.get(run);
    if (text === undefined) {
      const { entries = [], files = [] } = this.conversation(run) ?? {};
      /** @param {Entry} entry Arguments may have their Chinese written as escapes. */
      const decoded = (entry) => (entry.kind === "call" && entry.text?.text.includes("\\u") ? argumentsOf(entry.text) : []);
      const parts = [
        [run.id, run.case, run.arm],
        (run.verdicts ?? []).map((verdict) => [verdict.rule, (verdict.findings ?? []).map((f) => [f.message, f.excerpt])]),
        (run.grades ?? []).map((grade) => [grade.text, grade.evidence]),
        [...entries, ...files].map((entry) => [entry.title, entry.text?.text, entry.output?.text, decoded(entry), withoutEmphasis(entry.text)]),
      ];
      text = parts.flat(4).join("\n").toLowerCase();
      this.#searchable.set(run, text);
    }
    return text;
  }
}

/**
 * The words of Markdown that have emphasis inside them, such as 止损**10%**, as a reader sees them.
 * @param {Passage | undefined} passage
 */
function withoutEmphasis(passage) {
  const words = passage?.tree ? passage.text.split(/\s/) : [];
  return words.filter((word) => /[^*`][*`]+[^*`]/.test(word)).map((word) => word.replace(/[*`]/g, ""));
}

/**
 * Puts the runs of the wanted arm first, and in each arm the same repeat.
 * @param {Run[]} others
 * @param {Run} run
 * @param {(other: Run) => boolean} isWanted
 */
function nearestFirst(others, run, isWanted) {
  /** @param {Run} other */
  const distance = (other) => (isWanted(other) ? 0 : 2) + (other.repeat === run.repeat ? 0 : 1);
  return others.toSorted((a, b) => distance(a) - distance(b));
}

/**
 * Says what a label numbers, where it is only a number.
 * @param {string} noun
 * @param {string} label
 */
function named(noun, label) {
  return /^\d+$/.test(label) ? `${noun} ${label}` : label;
}

/** @param {Run} run */
function runLabel(run) {
  return run.iteration ? `${named("iteration", run.iteration)} · ${armLabel(run)}` : armLabel(run);
}

/** @param {Run} run */
function armLabel(run) {
  return run.arm === "default" ? `run ${run.repeat}` : `${run.arm} · run ${run.repeat}`;
}
