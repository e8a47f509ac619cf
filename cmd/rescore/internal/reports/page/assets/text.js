// Recorded text, formatted or as source, with the marks of its findings. Nothing in it can run, load or be followed.

/**
 * A stretch of a passage, split wherever a mark begins or ends.
 * @param {Passage} passage
 * @param {number} start
 * @param {number} end
 * @returns {Child[]}
 */
function markedText({ text, marks = [] }, start, end) {
  const inside = marks.filter(([from, to]) => from < end && to > start);
  const edges = [...new Set([start, end, ...inside.flatMap(([from, to]) => [Math.max(from, start), Math.min(to, end)])])].sort((a, b) => a - b);
  return edges.slice(1).map((to, i) => {
    const pins = inside.filter((mark) => mark[0] < to && mark[1] > edges[i]).map((mark) => mark[2]);
    if (pins.length === 0) return text.slice(edges[i], to);
    const mark = el("mark", "quote", text.slice(edges[i], to));
    mark.dataset.pins = pins.join(" ");
    return mark;
  });
}

/** @param {number | undefined} bytes */
function cutNotice(bytes) {
  return bytes ? el("span", "cut", `${grouped(bytes)} bytes left out`) : null;
}

/**
 * @param {Passage} passage
 * @param {string} className
 */
function sourceBlock(passage, className = "") {
  const block = el("pre", className, cutNotice(passage.before), markedText(passage, 0, passage.text.length), cutNotice(passage.after));
  if (className === "prose") block.dir = "auto";
  return block;
}

/**
 * Holds both views of something. The stage decides which is shown.
 * @param {HTMLElement} formatted
 * @param {HTMLElement} source
 */
function twoViews(formatted, source) {
  formatted.classList.add("formatted");
  source.classList.add("source");
  source.hidden = true;
  return el("div", "views", formatted, source);
}

/**
 * @param {Passage} passage
 * @param {string} className The style of a passage that has nothing to format.
 */
function passageNode(passage, className = "") {
  if (!passage.tree) return sourceBlock(passage, className);
  const formatted = el("div", "markdown", treeNodes(passage, passage.tree), cutNotice(passage.after));
  formatted.dir = "auto";
  return twoViews(formatted, sourceBlock(passage));
}

/**
 * @param {Passage} passage
 * @param {TreeNode[]} nodes
 * @returns {Child[]}
 */
function treeNodes(passage, nodes) {
  return nodes.flatMap((node) => {
    if (typeof node === "string") return [node];
    if (typeof node[0] === "number") return markedText(passage, node[0], Number(node[1]));
    const [tag, note, ...children] = /** @type {TreeElement} */ (node);
    return [treeElement(tag, note, treeNodes(passage, children))];
  });
}

/**
 * The text of a tree as a reader sees it.
 * @param {Passage} passage
 * @param {TreeNode[]} nodes
 * @returns {string}
 */
function treeText(passage, nodes) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    if (typeof node[0] === "number") return passage.text.slice(node[0], Number(node[1]));
    const [tag, note, ...children] = /** @type {TreeElement} */ (node);
    return ((tag === "value" && note) || treeText(passage, children)) + (/^(strong|em|del|code|link)$/.test(tag) ? "" : " ");
  }).join("");
}

/**
 * The tags come from package markup, never from the recording.
 * @param {string} tag
 * @param {string} note
 * @param {Child[]} children
 */
function treeElement(tag, note, children) {
  if (tag === "link" || tag === "image") {
    const inert = el("span", tag, children);
    inert.title = note;
    return inert;
  }
  if (tag === "value") {
    // A cell is shown in its format, under the mark of any finding about its value.
    const value = el("span", "", children);
    const mark = value.querySelector("mark");
    if (note) mark?.replaceChildren(note);
    if (note) value.replaceChildren(mark ?? note);
    return value;
  }
  if (tag === "table") return el("div", "table", el("table", "", children));
  const element = el(/** @type {"p"} */ (tag), tag === "li" ? "" : note, children);
  if (tag === "li" && note) element.setAttribute("value", note);
  if (tag === "td" && note === "broken") element.setAttribute("colspan", "1000");
  return element;
}

/**
 * @param {string} text
 * @returns {any} The user’s own data, or null for anything but an object or a list, or where a number would lose digits.
 */
function parseJSON(text) {
  try {
    const value = JSON.parse(text, (_, item) => {
      if (Number.isInteger(item) && !Number.isSafeInteger(item)) throw new RangeError();
      return item;
    });
    return typeof value === "object" ? value : null;
  } catch {
    return null;
  }
}
