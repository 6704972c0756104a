// Code editors such as Monaco, Ace and CodeMirror 5 render their own text in a pane, and receive keys through an
// invisible field.

import { FIELD_SELECTOR } from './constants.js';
import { isVisible } from './element_state.js';
import { findClosest, getParent } from './traversal.js';

const MAX_SEARCHED_ELEMENT_COUNT = 60, MAX_LINE_BREAK_COUNT = 3;

const paneByField = new WeakMap(), panes = new WeakSet();

export const mayBeEditorField = element => element.localName === 'textarea' || !!element.editContext;

export const isEditorPane = element => panes.has(element);

// Null unless `field` belongs to a code editor.
export function getEditorPane(field) {
  if (!mayBeEditorField(field) || !getParent(field)) return null;
  const pane = paneByField.get(field)?.isConnected ? paneByField.get(field) : findPane(field);
  if (pane) {
    paneByField.set(field, pane);
    panes.add(pane);
  }
  return pane;
}

// The rendered lines, sorted by position, since an editor reuses its elements in any order.
export function getEditorText(pane) {
  const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT), range = document.createRange(), lines = [];
  for (let node; (node = walker.nextNode());) {
    const parent = node.parentElement;
    const isCaret = !node.data.trim() && getComputedStyle(parent).position === 'absolute';
    if (isCaret || !hasTextCursor(parent) || !parent.checkVisibility({ visibilityProperty: true })) continue;
    range.selectNodeContents(node);
    const { top, height } = range.getBoundingClientRect();
    if (!height) continue;
    if (Math.abs(top - lines.at(-1)?.top) < height / 2) lines.at(-1).text += node.data;
    else lines.push({ top, lineHeight: parseFloat(getComputedStyle(parent).lineHeight) || height, text: node.data });
  }
  lines.sort((a, b) => a.top - b.top);
  const countLineBreaks = (line, previous) => (
    Math.min(Math.max(Math.round((line.top - previous.top) / line.lineHeight), 1), MAX_LINE_BREAK_COUNT));
  return lines.map((line, index) => '\n'.repeat(index && countLineBreaks(line, lines[index - 1])) + line.text).join('')
    .replace(/[\u200b\u200c]/g, '').replace(/\u00a0/g, ' ').trimEnd();
}

const hasTextCursor = element => getComputedStyle(element).cursor === 'text';

function findPane(field) {
  const { position, opacity, zIndex } = getComputedStyle(field);
  if (position !== 'absolute' || !(opacity === '0' || zIndex < 0 || !getParent(field).offsetHeight)) return null;
  const editor = findClosest(getParent(field), node => node.offsetHeight > 0);
  if (!editor || editor === document.body || hasTextCursor(editor)) return null; // All of a terminal has that cursor.
  const queue = [...editor.children];
  for (const element of queue) { // Breadth first.
    const isField = element.matchesSelector(FIELD_SELECTOR) || mayBeEditorField(element);
    if (!isField && hasTextCursor(element) && isVisible(element)) return element;
    if (queue.length < MAX_SEARCHED_ELEMENT_COUNT) queue.push(...element.children);
  }
  return null;
}
