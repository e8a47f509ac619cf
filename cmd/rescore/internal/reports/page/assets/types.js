// The shapes of the JSON that the page carries.

/** @typedef {"pass" | "fail" | "unknown" | "skip"} Status */
/** @typedef {{name: string, severity: "fail" | "warn", description?: string}} Rule */
/** @typedef {{text: string, passed: boolean | null, evidence?: string}} Grade */
/** @typedef {{rule: string, status: Status, findings?: Finding[], omitted?: number}} Verdict */

/**
 * @typedef {object} Finding
 * @property {string} source
 * @property {number} line
 * @property {number} [turn]
 * @property {string} message
 * @property {{expr: string, value: string}[]} [values]
 * @property {string} [excerpt]
 */

/**
 * An entry of feedback.json.
 * @typedef {object} Review
 * @property {string} run_id
 * @property {string | null} feedback Empty means that the run looks good, and null that the review was withdrawn.
 * @property {string} [timestamp]
 * @property {string} [id]
 * @property {string} [iteration]
 * @property {string} [content]
 * @property {string} [hash]
 * @property {string[]} [identity] A review is about each run that has one of these.
 * @property {string} [place] The same for every recording of the run. Before the hyphen stands the scope: its iteration.
 */

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {Review} blank The entry that is about this run, with no feedback yet.
 * @property {Review} [loaded] The review that came with the archive, or from --feedback.
 * @property {Review} [outdated] One that came in the same way, and is about another recording of the run.
 * @property {string} [formerHash] The hash under which the first release stored feedback, where it differs.
 * @property {string} iteration
 * @property {string} case
 * @property {string} arm
 * @property {string} repeat
 * @property {boolean} [baseline]
 * @property {boolean} [retired] A later iteration repeats its case, so it does not gate.
 * @property {Status} status
 * @property {string[]} [facts]
 * @property {string[]} [notes]
 * @property {number[]} [passed] The indexes of the rules that held.
 * @property {Verdict[]} [verdicts] Those that failed or are unknown.
 * @property {Grade[]} [grades]
 */

/**
 * @typedef {object} Data
 * @property {Rule[]} rules
 * @property {Run[]} runs
 * @property {Record<number, number>} before The index of the run to compare each with, by its own index.
 * @property {number} total
 * @property {boolean} narrowed The page has only some of the runs of an iteration.
 * @property {Review[]} otherReviews Loaded entries of runs that the page does not list.
 * @property {number} reviewedUnlisted
 * @property {number} cut How many runs have only a part of their conversation.
 * @property {number} unseen How many have none of it.
 * @property {boolean} saved
 */

/** @typedef {[start: number, end: number]} Stretch */
/** @typedef {[tag: string, note: string, ...children: TreeNode[]]} TreeElement */
/** @typedef {string | Stretch | TreeElement} TreeNode */

/**
 * @typedef {object} Passage
 * @property {string} text
 * @property {TreeNode[]} [tree] The structure of Markdown or of a table.
 * @property {[start: number, end: number, pin: number][]} [marks]
 * @property {number} [before] How many bytes were left out before the text.
 * @property {number} [after]
 */

/** @typedef {{rule: string, finding: number, quoted?: boolean, named?: boolean}} Pin */
/** @typedef {{title: string, state: string, diff?: Passage}} Change What became of the replies, or of a file. */

/**
 * @typedef {object} Entry
 * @property {"user" | "reply" | "ask" | "call" | "file" | "narrative" | "gap"} kind
 * @property {number} [turn]
 * @property {string} [title]
 * @property {string} [detail]
 * @property {Passage} [text]
 * @property {Passage} [command] A call’s command, where a finding is marked in it.
 * @property {Passage} [diff]
 * @property {Passage} [output]
 * @property {boolean} [failed]
 * @property {boolean} [subagent]
 * @property {boolean} [exact] The text is the file's content.
 * @property {boolean} [stored] The file's bytes are among the run's attachments, if they had room.
 * @property {boolean} [repeated] The turns were read from this file.
 * @property {Pin[]} [findings]
 */

/** @typedef {{entries: Entry[], files: Entry[], cut?: boolean, unrecorded?: string[], unsure?: string}} Conversation */
