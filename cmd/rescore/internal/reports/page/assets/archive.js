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

  /** @param {Run} run */
  warnings(run) {
    return run.verdicts?.filter((verdict) => this.look(verdict) === "warn").length ?? 0;
  }

  /**
   * A run's status counts only the rules that gate. Where none of those applied, a warning stands in for it.
   * @param {Run} run
   */
  standing(run) {
    return run.status === "skip" && this.warnings(run) > 0 ? "warn" : run.status;
  }

  /**
   * @param {Run} run
   * @returns {Conversation | null}
   */
  conversation(run) {
    return this.#parse("conversation", run);
  }

  /**
   * The bytes of the run's images and documents, in base64, by path. Null is for a file that holds a credential.
   * @param {Run} run
   * @returns {Map<string, string | null>}
   */
  attachments(run) {
    return new Map(Object.entries(this.#parse("attachments", run) ?? {}));
  }

  /**
   * What changed since the first of `iterationBefore`, unless the page had no room to say.
   * @param {Run} run
   * @returns {Change[] | null}
   */
  changes(run) {
    return this.#parse("changes", run);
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
    const best = this.runs[this.data.before[this.#indexes.get(run) ?? -1]];
    if (!best) return [];
    const others = this.runs.filter((other) => other !== best && other.case === run.case && other.iteration === best.iteration);
    return [best, ...nearestFirst(others, run, (other) => other.arm === best.arm)];
  }

  /**
   * All of a run's text, both as it is shown and as source, in the form that `folded` gives.
   * @param {Run} run
   */
  searchable(run) {
    let text = this.#searchable.get(run);
    if (text === undefined) {
      const { entries = [], files = [] } = this.conversation(run) ?? {};
      /** @param {Entry} entry */
      const shown = ({ kind, text }) => (text?.tree ? treeText(text, text.tree) : text && kind === "call" ? argumentsOf(text).map(([, value]) => value.text) : []);
      const parts = [
        [run.id, run.case, run.arm],
        (run.verdicts ?? []).map((verdict) => [verdict.rule, (verdict.findings ?? []).map((f) => [f.message, f.excerpt])]),
        (run.grades ?? []).map((grade) => [grade.text, grade.evidence]),
        [...entries, ...files].map((entry) => [entry.title, entry.text?.text, entry.output?.text, entry.diff?.text, shown(entry)]),
      ];
      text = parts.flat(4).map((part) => folded(part ?? "")).join("\n");
      this.#searchable.set(run, text);
    }
    return text;
  }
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
