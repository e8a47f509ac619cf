// What a reviewer has written in this browser, and which run each note is about.

/**
 * @typedef {object} Note
 * @property {string | null} feedback Empty means that the run looks good, and null that the feedback was deleted.
 * @property {string} [timestamp]
 * @property {string} id
 * @property {string} hash
 * @property {string} [content]
 * @property {string} [iteration]
 * @property {boolean} [approved] The run looked good before this comment, and does again if the comment is deleted.
 * @property {string[]} [replaces] The feedback that the reviewer had in view and wrote over.
 */

const notePrefix = "rescore-note:";

/** Earlier releases stored only the feedback and its time, under this key with the run's hash and id. */
const formerKey = /^rescore-review:(?<hash>[^:]*):(?<id>.*)$/s;

class Notes {
  /** @type {Map<string, Run[]>} The runs under each of their hashes, and under the end of their id. */
  #index = new Map();
  /** @type {Map<Run, Note>} */
  #own = new Map();
  /** @type {Map<Run, Note>} Comments on the same content at a place that this page does not have. */
  #elsewhere = new Map();
  /** @type {Map<Run, Note>} Comments on another recording at the run's own place. */
  #outdated = new Map();
  /** @type {Map<Run, Note>} What the browser would not store. */
  #unstored = new Map();

  /** @param {Run[]} runs */
  constructor(runs) {
    for (const run of runs) {
      for (const key of new Set([run.hash, run.formerHash, run.content, endOf(run.id)])) {
        if (!key) continue;
        if (!this.#index.has(key)) this.#index.set(key, []);
        this.#index.get(key)?.push(run);
      }
    }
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
  elsewhere(run) {
    return this.#elsewhere.get(run);
  }

  /** @param {Run} run */
  outdated(run) {
    return this.#outdated.get(run);
  }

  /**
   * @param {Run} run
   * @param {Omit<Note, "id" | "hash">} words
   */
  write(run, words) {
    const note = { ...words, id: run.id, hash: run.hash, content: run.content, iteration: run.iteration };
    this.#own.set(run, note);
    if (store(notePrefix + JSON.stringify([run.hash, run.iteration, run.id]), note)) this.#unstored.delete(run);
    else this.#unstored.set(run, note);
  }

  /** Reads the store, which all local pages may share. */
  reload() {
    for (const notes of [this.#own, this.#elsewhere, this.#outdated]) notes.clear();
    /** @param {string | undefined} key */
    const runsUnder = (key) => this.#index.get(key ?? "") ?? [];
    for (const [key, note] of storedNotes()) {
      const sameContent = [...new Set([note.hash, note.content].flatMap(runsUnder))].filter((run) => isAboutContent(note, run));
      const owners = atPlaceOf(note, sameContent);
      for (const run of owners) keepNewer(this.#own, run, note);
      if (owners.length === 0) {
        for (const run of sameContent) keepNewer(this.#elsewhere, run, note);
        for (const run of atPlaceOf(note, runsUnder(endOf(note.id)))) keepNewer(this.#outdated, run, note);
      }
      // This is the migration. From now on the note follows the content, and no longer a hash that missed some of it.
      if (!note.content && owners[0]?.content) store(key, { ...note, content: owners[0].content });
    }
  }
}

/** @returns {[key: string, note: Note][]} */
function storedNotes() {
  try {
    return Object.entries(localStorage).flatMap(([key, value]) => {
      const former = formerKey.exec(key)?.groups;
      if (!former && !key.startsWith(notePrefix)) return [];
      const note = /** @type {Note} */ ({ ...parseJSON(value), ...former });
      return note.feedback === undefined ? [] : [[key, note]];
    });
  } catch {
    byId("no-storage").hidden = false;
    return [];
  }
}

/**
 * @param {string} key
 * @param {Note} note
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
 * @param {Note} note
 * @param {Run} run
 */
function isAboutContent(note, run) {
  if (note.content && run.content === note.content) return true;
  return note.hash === run.hash || (!note.content && note.hash === run.formerHash);
}

/**
 * An id starts at the folder that the page was made from, so the note's id may be longer or shorter than the run's, but
 * the two must end alike and be of one iteration. A note that does not say its iteration fits the run of each.
 * @param {Note} note
 * @param {Run[]} runs
 */
function atPlaceOf(note, runs) {
  const endAlike = runs.filter((run) => `/${run.id}`.endsWith(`/${note.id}`) || note.id.endsWith(`/${run.id}`));
  const possible = endAlike.filter((run) => {
    const iteration = note.iteration ?? (note.id === run.id ? "" : /(?:^|\/)(iter(?:ation)?[-_]?\d+)\//.exec(note.id)?.[1]);
    return !iteration || !run.iteration || iterationKey(iteration) === iterationKey(run.iteration);
  });
  const exact = possible.filter((run) => run.id === note.id);
  return exact.length > 0 ? exact : possible;
}

/**
 * The last two parts of an id, which are the same from whichever folder above them a page is made.
 * @param {string} id
 */
function endOf(id) {
  return `/${id.split("/").slice(-2).join("/")}`;
}

/**
 * The same for the ways to write one iteration: "2", "iteration-2" and "workspace/iteration-02".
 * @param {string} label
 */
function iterationKey(label) {
  return label.replace(/^.*\//, "").replace(/^(iter(ation)?[-_ ]?)?0*(?=\d+$)/i, "");
}

/**
 * @param {Map<Run, Note>} notes
 * @param {Run} run
 * @param {Note} note
 */
function keepNewer(notes, run, note) {
  if (timeOf(note) >= timeOf(notes.get(run))) notes.set(run, note);
}

/**
 * An entry with no readable time counts as the oldest.
 * @param {{timestamp?: string} | undefined} entry
 */
function timeOf(entry) {
  return Date.parse(entry?.timestamp ?? "") || 0;
}
