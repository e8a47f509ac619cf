// The feedback on each run: the newer of this browser's note and the loaded review. It is downloaded as feedback.json.

/** @typedef {{reason: string, feedback: string}} Alternative Feedback on a run that is not in force, and why. */

class Feedback {
  #data;
  #notes;
  #downloaded = true;

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
    this.#notes = new Notes(data);
    addEventListener("beforeunload", (event) => {
      if (!this.#notes.allStored && !this.#downloaded) event.preventDefault();
    });
  }

  reload() {
    this.#notes.reload();
  }

  /**
   * @param {Run} run
   * @returns {Note | Review | undefined}
   */
  current(run) {
    const note = this.#notes.of(run);
    return note && (!run.loaded || outranks(note, run.loaded)) ? note : run.loaded;
  }

  /**
   * Empty means that the run looks good, and null that it is not reviewed.
   * @param {Run} run
   */
  get(run) {
    return this.current(run)?.feedback ?? null;
  }

  /**
   * Whether a loaded review has taken the place of something else that was written in this browser.
   * @param {Run} run
   */
  isOverruled(run) {
    const note = this.#notes.of(run);
    return note !== undefined && note.feedback !== null && note.feedback !== this.get(run);
  }

  /**
   * The feedback on another recording of a run, from this browser or from a file, until the run is reviewed again.
   * @param {Run} run
   */
  outdated(run) {
    const note = this.#notes.outdated(run);
    const newer = note && timeOf(note) >= timeOf(run.outdated) ? note : run.outdated;
    const current = this.current(run);
    const isSettled = current && (current.feedback !== null || timeOf(current) >= timeOf(newer));
    return isSettled ? null : (newer?.feedback ?? null);
  }

  /**
   * @param {Run} run
   * @returns {Alternative | undefined}
   */
  alternative(run) {
    if (this.isOverruled(run)) {
      return { reason: "The feedback file has replaced what you wrote here", feedback: this.#notes.of(run)?.feedback ?? "" };
    }
    if (run.loaded && run.loaded.feedback !== null && run.loaded.feedback !== this.get(run)) {
      return { reason: "This replaces the review in the feedback file", feedback: run.loaded.feedback };
    }
    const outdated = this.outdated(run);
    return outdated === null ? undefined : { reason: "The run has changed, so this review of another version does not count", feedback: outdated };
  }

  /**
   * @param {Run} run
   * @param {string | null} feedback
   * @param {string | null} replaced What the box held when the reviewer began.
   */
  set(run, feedback, replaced = this.get(run)) {
    // A loaded review may come from a clock that is ahead, and must still be possible to replace.
    const time = Math.max(Date.now(), timeOf(run.loaded) + 1, timeOf(this.#notes.of(run)) + 1);
    const seen = new Set([replaced, run.loaded?.feedback, ...(this.#notes.of(run)?.replaces ?? [])]);
    this.#notes.write(run, {
      feedback,
      timestamp: new Date(time).toISOString(),
      approved: Boolean(feedback) && this.#wasApproved(run),
      replaces: [...seen].filter((text) => typeof text === "string"),
    });
    this.#downloaded = false;
  }

  /**
   * Deleting a comment goes back to how things stood before it: approved, or not reviewed.
   * @param {Run} run
   * @param {string} text
   * @param {string | null} replaced
   */
  comment(run, text, replaced) {
    const feedback = text.trim() ? text : this.#wasApproved(run) ? "" : null;
    if (feedback !== this.get(run)) this.set(run, feedback, replaced);
  }

  /** @param {Run} run */
  #wasApproved(run) {
    const current = this.current(run);
    return current !== undefined && (current.feedback === "" || ("approved" in current && current.approved === true));
  }

  get reviewedCount() {
    return this.#data.runs.filter((run) => this.get(run) !== null).length + this.#data.reviewedUnlisted;
  }

  /** The entries of runs that this page does not list, so that saving its download over an earlier one loses nothing. */
  #otherReviews() {
    /** @type {Map<string, Omit<Review, "feedback"> & Words>} */
    const newest = new Map();
    const noted = this.#notes.nearby.filter((note) => !isDeletedDraft(note)).map(({ about, feedback, timestamp }) => ({ ...about, feedback, timestamp }));
    for (const review of [...this.#data.otherReviews, ...noted]) keepNewer(newest, keyOf({ ...review, feedback: "" }), review);
    return [...newest.values()];
  }

  /** A reader takes an empty entry of `reviews` to mean satisfied, so withdrawals have a list of their own. */
  download() {
    const { runs, total, narrowed } = this.#data;
    const own = runs.flatMap((run) => {
      const current = this.current(run);
      return !current || isDeletedDraft(current) ? (run.outdated ?? []) : { ...run.blank, feedback: current.feedback, timestamp: current.timestamp };
    });
    const entries = [...own, ...this.#otherReviews()];
    const reviews = entries.filter((entry) => entry.feedback !== null);
    const withdrawn = entries.filter((entry) => entry.feedback === null);
    const iterations = new Set(["", ...runs.map((run) => run.iteration)]);
    const isComplete = this.reviewedCount === total && !narrowed && reviews.every((review) => iterations.has(review.iteration ?? ""));
    const file = { reviews, ...(withdrawn.length > 0 && { withdrawn }), status: isComplete ? "complete" : "in_progress" };
    saveAs("feedback.json", `${JSON.stringify(file, null, 2)}\n`);
    this.#downloaded = true;
  }
}

/**
 * Words that were deleted as they were typed have been in no file, so there is nothing to withdraw.
 * @param {Words} words
 */
function isDeletedDraft({ feedback, replaces }) {
  return feedback === null && replaces?.length === 0;
}

/**
 * The newer entry wins. But a review that the reviewer never saw is not erased by a deleted draft, nor by an approval
 * where it has no time to go by.
 * @param {Note} note
 * @param {Review} loaded
 */
function outranks(note, loaded) {
  if (timeOf(loaded) > timeOf(note)) return false;
  if (loaded.feedback === null) return !isDeletedDraft(note);
  if (note.feedback || !note.replaces || note.replaces.some((text) => text.trim() === loaded.feedback)) return true;
  return note.feedback === "" && timeOf(loaded) > 0;
}
