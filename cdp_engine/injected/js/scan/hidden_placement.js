// The snapshot shows some `aria-hidden` elements among the children of a host element. This computes their positions.

import { isAriaHidden } from '../dom/element_state.js';
import {
  compareDocumentOrder, findClosest, getLineage, getParent, isElement, isNonBlankText,
} from '../dom/traversal.js';

const MAX_PRECEDING_NODE_COUNT = 20;

// The accessibility tree may have no node for a plain wrapper, or for an invisible element.
export function mayLackAxNode(element) {
  const { display, visibility } = getComputedStyle(element);
  return /^(inline|contents)$/.test(display) || /presentation|none/.test(element.getAttribute('role'))
    || visibility !== 'visible';
}

// Adds `document_order` and `precedingNodes` to each value of `metadataByElement` that has a `host`.
export function placeHiddenElements(metadataByElement) {
  const countByHost = new Map(), precedingByRoot = new Map();
  const paths = [...metadataByElement].filter(([, { host }]) => host).map(([element]) => getLineage(element).reverse());
  for (const path of paths.sort(comparePaths)) {
    const metadata = metadataByElement.get(path.at(-1)), { host } = metadata, root = path.find(isAriaHidden);
    if (!precedingByRoot.has(root)) precedingByRoot.set(root, findPrecedingNodes(root, host, precedingByRoot));
    countByHost.set(host, (countByHost.get(host) ?? 0) + 1);
    Object.assign(metadata, { document_order: countByHost.get(host), precedingNodes: precedingByRoot.get(root) });
  }
}

// Flat tree order. Each path leads from the root to an element.
function comparePaths(first, second) {
  const depth = first.findIndex((node, index) => node !== second[index]);
  return depth < 0 || !second[depth] ? first.length - second.length : compareDocumentOrder(first[depth], second[depth]);
}

function mayHaveAxNode(node) {
  if (!isElement(node)) return isNonBlankText(node);
  return !isAriaHidden(node) && !node.inert && getComputedStyle(node).display !== 'none';
}

function mustHaveAxNode(node) {
  return isElement(node) ? !mayLackAxNode(node) : getComputedStyle(getParent(node)).visibility === 'visible';
}

// The nodes before `hiddenRoot`, nearest first, up to one that the accessibility tree is certain to have.
// `precedingByRoot` has the results for earlier roots, so that a long run of them is not walked once for each.
function findPrecedingNodes(hiddenRoot, host, precedingByRoot) {
  const nodes = [];
  const collectBackwards = start => {
    for (let node = start; node; node = node.previousSibling) {
      if (precedingByRoot.has(node)) return nodes.push(...precedingByRoot.get(node)) > 0;
      if (!mayHaveAxNode(node)) continue;
      const isFull = nodes.push(node) >= MAX_PRECEDING_NODE_COUNT;
      if (isFull || mustHaveAxNode(node) || collectBackwards(node.lastChild)) return true;
    }
    return false;
  };
  findClosest(hiddenRoot, node => node === host || collectBackwards(node.previousSibling));
  return nodes;
}
