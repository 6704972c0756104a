// Pages re-render parts of themselves on hover, focus or input, which replaces an action's target.

import { getLineage } from '../dom/traversal.js';

const MAX_POSITION_DELTA = 2;

const getSignature = node => (
  [node.localName, node.getAttribute('aria-label'), node.getAttribute('title'), node.textContent].join());

// Returns a function that finds the replacement of `element` at or above a node, or null: an element of the same kind,
// at the same position, in a re-rendered subtree with the same text.
export function createReplacementFinder(element) {
  const before = getLineage(element), box = element.getBoundingClientRect();
  return descendant => {
    const rootIndex = before.findLastIndex(node => !node.isConnected);
    const after = getLineage(descendant).slice(-before.length);
    const hasSameParent = after.length === before.length && after[rootIndex + 1] === before[rootIndex + 1];
    if (element.isConnected || !hasSameParent) return null;
    const { x, y } = after[0].getBoundingClientRect();
    const isSame = Math.abs(x - box.x) <= MAX_POSITION_DELTA && Math.abs(y - box.y) <= MAX_POSITION_DELTA
      && [0, rootIndex].every(index => getSignature(after[index]) === getSignature(before[index]));
    return isSame ? after[0] : null;
  };
}
