// What a reviewer has written in this browser. Notes are looked up by the identities that the page was made with.

/**
 * @typedef {object} Words
 * @property {string | null} feedback Empty means that the run looks good, and null that the feedback was deleted.
 * @property {string} [timestamp]
 * @property {boolean} [approved] The run looked good before this comment, and does again if the comment is deleted.
 * @property {string[]} [replaces] The feedback that the reviewer had in view and wrote over.
 */

/** @typedef {Words & {about: Review, scopes: string[]}} Note The scopes are those of the page that it was written on. */

const notePrefix = "rescore-feedback:";
const maxScopes = 50;

class Notes {
  #runs;
  /** The runs under each of their identities, and under their place. */
  #index;
  #scopes;
  #narrowed;
  /** @type {Map<Run, Note>} */
  #own = new Map();
  /** @type {Map<Run, Note>} Notes on another recording at the run's own place. */
  #outdated = new Map();
  /** @type {Map<Run, Note>} What the browser would not store. */
  #unstored = new Map();
  /** @type {Note[]} Notes on the rest of a narrowed iteration, and those from a page of a folder above. */
  nearby = [];

  /** @param {Data} data */
  constructor({ runs, narrowed }) {
    this.#runs = runs;
    this.#narrowed = narrowed;
    this.#index = indexBy(runs, ({ blank }) => [...(blank.identity ?? []), blank.place]);
    this.#scopes = new Set(runs.map((run) => scopeOf(run.blank)).filter(Boolean));
    this.reload();
  }

  get allStored() {
    return this.#unstored.size === 0;
  }

  /** @param {Run} run */
  of(run) {
    return this.#unstored.get(run) ?? this.#own.get(run);
  }

  /** @param {Run} run */
  outdated(run) {
    return this.#outdated.get(run);
  }

  /**
   * @param {Run} run
   * @param {Words} words
   */
  write(run, words) {
    const scopes = [...new Set([scopeOf(run.blank), ...this.#scopes])].filter(Boolean).slice(0, maxScopes);
    const note = { ...words, about: run.blank, scopes };
    this.#own.set(run, note);
    if (store(notePrefix + keyOf(run.blank), note)) this.#unstored.delete(run);
    else this.#unstored.set(run, note);
  }

  /** Reads the store, which all local pages may share. */
  reload() {
    this.#own.clear();
    this.#outdated.clear();
    this.nearby = [];
    /** @param {string | undefined} key */
    const runsUnder = (key) => this.#index.get(key) ?? [];
    for (const [, note] of /** @type {[string, Note][]} */ (stored(notePrefix))) {
      // Two models can give one answer to one case. Once a page has had both, the note stays with the one that was open.
      const scope = scopeOf(note.about);
      /** @param {Run} run */
      const isTwin = ({ blank }) => scopeOf(blank) !== scope && (this.#scopes.has(scope) || note.scopes.includes(scopeOf(blank)));
      const owners = (note.about.identity ?? []).flatMap(runsUnder).filter((run) => !isTwin(run));
      const successors = owners.length > 0 ? [] : runsUnder(note.about.place);
      for (const run of owners) keepNewer(this.#own, run, note);
      for (const run of successors) keepNewer(this.#outdated, run, note);
      const isNearby = this.#scopes.has(scope) ? this.#narrowed : note.scopes.some((one) => this.#scopes.has(one));
      if (isNearby && owners.length + successors.length === 0) this.nearby.push(note);
    }
    for (const [run, words] of formerNotes(this.#runs)) {
      if (!this.of(run) || timeOf(words) > timeOf(this.of(run))) this.write(run, words);
    }
  }
}

/** @param {Review} review */
function scopeOf(review) {
  return review.place?.split("-")[0] ?? "";
}

/**
 * The same for all reviews of one recording at one place.
 * @param {Review} review
 */
function keyOf({ identity, place, run_id, id, iteration }) {
  return JSON.stringify(identity ? [identity[0], place] : [run_id, id, iteration]);
}

/**
 * @param {Run[]} runs
 * @param {(run: Run) => (string | undefined)[]} keysOf
 */
function indexBy(runs, keysOf) {
  /** @type {Map<string | undefined, Run[]>} */
  const index = new Map();
  for (const run of runs) {
    for (const key of new Set(keysOf(run))) if (key && !index.get(key)?.push(run)) index.set(key, [run]);
  }
  return index;
}

/**
 * @param {string} prefix
 * @returns {[key: string, note: Words][]}
 */
function stored(prefix) {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
    return entries.flatMap(([key, value]) => {
      const note = parseJSON(value);
      return note?.feedback === undefined ? [] : [[key, note]];
    });
  } catch {
    byId("no-storage").hidden = false;
    return [];
  }
}

/**
 * @param {string} key
 * @param {Words} note
 */
function store(key, note) {
  try {
    localStorage.setItem(key, JSON.stringify(note));
    return true;
  } catch {
    byId("no-storage").hidden = false;
    return false;
  }
}

/**
 * @template Key
 * @template {{timestamp?: string}} Entry
 * @param {Map<Key, Entry>} entries
 * @param {Key} key
 * @param {Entry} entry
 */
function keepNewer(entries, key, entry) {
  if (timeOf(entry) >= timeOf(entries.get(key))) entries.set(key, entry);
}

/**
 * An entry with no readable time counts as the oldest.
 * @param {{timestamp?: string} | undefined} entry
 */
function timeOf(entry) {
  return Date.parse(entry?.timestamp ?? "") || 0;
}
