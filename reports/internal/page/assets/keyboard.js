// Shortcuts, their help, and arrow keys in the matrix.

/** @typedef {{key: string, does: string, run: () => void}} Shortcut */

/**
 * An input method uses Esc and Enter to choose its characters. Safari reports the last such key only by its code.
 * @param {KeyboardEvent} event
 */
function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * @param {() => void} leave Takes the focus out of a text box.
 * @param {Shortcut[]} shortcuts
 */
function bindShortcuts(leave, shortcuts) {
  const help = /** @type {HTMLDialogElement} */ (byId("help"));
  byId("keys").append(...shortcuts.flatMap(({ key, does }) => [el("dt", "", el("kbd", "", key)), el("dd", "", does)]));
  byId("show-help").onclick = () => help.showModal();
  byId("close-help").onclick = () => help.close();

  addEventListener("keydown", (event) => {
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || help.open) return;
    const typing = event.target === byId("comment") || event.target === byId("search");
    const action = typing ? event.key === "Escape" && leave : shortcuts.find(({ key }) => key === event.key)?.run;
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/**
 * Makes a table one stop for the Tab key, with the arrow keys moving among its links.
 * @param {HTMLTableElement} table
 */
function bindGrid(table) {
  const grid = [...table.rows].map((row) => [...row.querySelectorAll("td")].map((cell) => cell.querySelector("a")));
  let stop = grid.flat().find(Boolean);
  if (stop) stop.tabIndex = 0;
  table.onkeydown = (event) => {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [0, 0];
    if (!(down || right) || event.altKey || !(event.target instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    const from = event.target;
    let row = grid.findIndex((links) => links.includes(from));
    if (row < 0) return;
    let column = grid[row].indexOf(from);
    let link;
    do link = grid[(row += down)]?.[(column += right)];
    while (link === null || link?.offsetParent === null);
    if (!link) return;
    if (stop) stop.tabIndex = -1;
    stop = link;
    link.tabIndex = 0;
    link.focus();
  };
}
