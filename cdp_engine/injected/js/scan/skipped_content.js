// Off screen, the content of a `content-visibility: auto` element is missing from the accessibility tree.
// page/accessibility/skipped_content.py pauses the page, reveals that content, fetches it, and restores the page.

import { getAutoElements, isAutoElement, isSkippingContent, pruneAutoElements } from '../dom/content_visibility.js';
import { getLineage } from '../dom/traversal.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { flushMutations } from './mutations.js';
import {
  invalidateRetainedContent, isRetainedRoot, releaseRoot, releaseStaleRoots, retainRoot,
} from './retained_content.js';
import { revealSubtrees } from './reveal.js';
import { scanSubtrees } from './subtree_scan.js';

// As of the last check: the outermost elements that skip their content, and the auto elements that do not.
let skippedRoots = [], renderedElements = new Set(), version = 0;

// The skipped roots, each with its ancestors if `withLineages`, and the indexes of those whose content is not current.
// Without lineages, a retained root is not probed again: if it is rendered, Chromium sends an update for its node.
// Serializing elements is slow, so `lineages` is null if the caller's `knownVersion` of the list is current.
export function checkSkippedContent(compareAllStyles, withLineages, knownVersion) {
  flushMutations();
  invalidateRetainedContent(compareAllStyles);
  pruneAutoElements();
  const roots = new Set(), skipsContent = new Map();
  const isSkippedRoot = node => {
    if (!skipsContent.has(node)) {
      skipsContent.set(node, (!withLineages && isRetainedRoot(node)) || isSkippingContent(node));
    }
    return skipsContent.get(node);
  };
  for (const element of getAutoElements()) {
    // Outermost first, so that nothing inside skipped content is probed.
    const root = getLineage(element).filter(isAutoElement).findLast(isSkippedRoot);
    if (root) roots.add(root);
  }
  releaseStaleRoots(roots);
  if (roots.size !== skippedRoots.length || [...roots].some((root, index) => root !== skippedRoots[index])) version++;
  skippedRoots = [...roots];
  // An element may have stopped skipping its content after the tree was read.
  const rendered = [...skipsContent.keys()].filter(element => !skipsContent.get(element));
  const newlyRendered = rendered.filter(element => !renderedElements.has(element));
  renderedElements = new Set(rendered);
  const isListKnown = !withLineages && knownVersion === version;
  return serializeWithNodes({
    version,
    lineages: isListKnown ? null : skippedRoots.map(root => (withLineages ? getLineage(root) : [root])),
    newlyRendered: newlyRendered.map(getLineage),
    staleIndexes: skippedRoots.flatMap((root, index) => (isRetainedRoot(root) ? [] : [index])),
  });
}

// Reveals the skipped roots at `indexes` until `restoreSkippedContent`, and reports the metadata of their content.
export function revealSkippedContent(indexes) {
  const roots = indexes.map(index => skippedRoots[index]), revealed = revealSubtrees(roots);
  roots.forEach(releaseRoot);
  const report = scanSubtrees(roots, roots, false);
  roots.forEach(retainRoot);
  return serializeWithNodes({ ...report, revealed });
}

export function pausePage() {
  debugger; // eslint-disable-line no-debugger
}
