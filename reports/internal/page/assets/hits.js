// The places in the open run where the searched words occur: marked, counted, and reached one by one.

const maxHits = 2000;

function searchWords() {
  return field("search").value.toLowerCase().split(/\s+/).filter(Boolean);
}

class Hits {
  /** @type {HTMLElement[]} */
  #marks = [];
  #current = -1;

  /**
   * @param {Element | null} body
   * @param {string[]} words
   */
  mark(body, words) {
    this.#clear();
    if (body && words.length > 0) {
      const longestFirst = words.toSorted((a, b) => b.length - a.length);
      const pattern = new RegExp(longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "giu");
      for (const node of recordedTextIn(body)) this.#markIn(node, pattern);
    }
    byId("hits").hidden = !body || words.length === 0;
    this.#showCount();
  }

  #clear() {
    const parents = new Set(this.#marks.map((mark) => mark.parentNode));
    for (const mark of this.#marks) mark.replaceWith(...mark.childNodes);
    for (const parent of parents) parent?.normalize();
    this.#marks = [];
    this.#current = -1;
  }

  /**
   * @param {Text} node
   * @param {RegExp} pattern
   */
  #markIn(node, pattern) {
    const pieces = [];
    let from = 0;
    for (const { 0: word, index } of node.data.matchAll(pattern)) {
      if (this.#marks.length === maxHits) break;
      const mark = el("mark", "hit", word);
      pieces.push(node.data.slice(from, index), mark);
      this.#marks.push(mark);
      from = index + word.length;
    }
    if (from > 0) node.replaceWith(...pieces, node.data.slice(from));
  }

  /**
   * Goes to the first hit, unless one is in view already: typing must not scroll away from what is being read. Where
   * the whole page scrolls, as on a phone, it would take the search box along, so there the first hit waits for Enter.
   */
  settle() {
    const inView = this.#marks.findIndex(isInView);
    if (inView >= 0) this.#select(inView, false);
    else if (document.documentElement.scrollHeight <= innerHeight) this.#select(0, true);
  }

  /**
   * @param {1 | -1} direction
   * @returns {boolean} False where there is no hit further on in this run.
   */
  step(direction) {
    const next = this.#current + direction;
    if (next < 0 || next >= this.#marks.length) return false;
    this.#select(next, true);
    return true;
  }

  /** @param {1 | -1} direction The direction in which the run is entered. */
  enter(direction) {
    this.#select(direction > 0 ? 0 : this.#marks.length - 1, true);
  }

  /**
   * @param {number} index
   * @param {boolean} scroll
   */
  #select(index, scroll) {
    const mark = this.#marks[index];
    if (!mark) return;
    this.#marks[this.#current]?.classList.remove("current");
    this.#current = index;
    mark.classList.add("current");
    if (scroll) bringIntoView(mark);
    this.#showCount();
  }

  #showCount() {
    const count = this.#marks.length;
    const total = `${counted(count, "hit")}${count === maxHits ? " or more" : ""}`;
    const position = this.#current < 0 ? "" : `${grouped(this.#current + 1)} of `;
    byId("hit-count").textContent = count > 0 ? position + total : "Only the name or the comment matches";
  }
}

/**
 * The text nodes that can be shown, without the page's own labels and without the summary that repeats a call.
 * @param {Element} body
 */
function recordedTextIn(body) {
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    return node.matches("[hidden], button, .speaker, .turn, .cut, .detail, .badge, summary.quiet") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/** @param {HTMLElement} element */
function isInView(element) {
  const frame = element.closest(".entries")?.getBoundingClientRect();
  if (!frame || !element.checkVisibility()) return false;
  const { top, bottom } = element.getBoundingClientRect();
  return top >= Math.max(frame.top, 0) && bottom <= Math.min(frame.bottom, innerHeight);
}
