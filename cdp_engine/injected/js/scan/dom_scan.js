// The DOM scan: decides which subtrees the changes since the last scan affect, and reports their metadata.

import { CONTROL_SELECTOR, PRESENTATIONAL_SELECTOR, TEXTLESS_TAGS } from '../dom/constants.js';
import { setTestIdAttribute } from '../dom/test_id.js';
import { findClosest, getOutermost, getParent, isElement, isInDocument, walkElements } from '../dom/traversal.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { pollInvisibleElements, trackAppearance, trackGeneratedContent } from './appearance.js';
import { takeListenerTargets } from './click_listeners.js';
import { pollControlStates } from './control_states.js';
import { mayLackAxNode } from './hidden_placement.js';
import { mayLackName } from './hints.js';
import { getChangedLabelTexts, getRelabelledElements, getRemovedLabels } from './labels.js';
import { getStableMetadata } from './metadata_store.js';
import {
  MAX_ROOT_COUNT, clearChanges, detectUnobservedMutations, flushMutations, getChanges, observeMutations,
} from './mutations.js';
import { invalidateRetainedContent } from './retained_content.js';
import { hasTransformedText } from './stable_metadata.js';
import { countStyleRules, haveStyleRulesChanged, markStyleRulesScanned } from './style_rules.js';
import { scanSubtrees, wasJustScanned, wereListenersJustQueried } from './subtree_scan.js';
import { takeTransientMessages } from './transient_messages.js';

// A page can attach a shadow root only to these elements.
const AUTHOR_SHADOW_HOST = /-|^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;

// With `isFullScan`, reports every node that has metadata, and not only those whose metadata has changed.
export function scanDom(isFullScan, testIdAttribute, wasReported) {
  setTestIdAttribute(testIdAttribute);
  observeMutations(document);
  flushMutations();
  detectUnobservedMutations();
  pollControlStates();
  const changes = getChanges(), { hasOverflowed } = changes;
  const ruleCount = countStyleRules(), hasRuleChange = haveStyleRulesChanged(ruleCount);
  const hasMutated = changes.restyled.size + changes.modified.size > 0 || hasRuleChange;
  pollInvisibleElements();
  if (changes.restyled.size <= MAX_ROOT_COUNT) {
    for (const element of changes.restyled) if (isInDocument(element)) trackGeneratedContent(element);
  }
  // A selector can reach from an element to its next sibling.
  for (const { nextElementSibling: next } of changes.restyled) {
    if (next && !TEXTLESS_TAGS.has(next.localName)) trackAppearance(next, getComputedStyle(next));
  }
  const wholeDocument = document.documentElement ? [document.documentElement] : [];
  const changedRoots = isFullScan || hasOverflowed || hasRuleChange ? null : getChangedRoots(changes);
  const roots = changedRoots && changedRoots.length <= MAX_ROOT_COUNT ? changedRoots : wholeDocument;
  const listenerTargets = takeListenerTargets();
  const newRoots = isFullScan || hasOverflowed || !listenerTargets ? wholeDocument : getOutermost(changes.added);
  const report = {
    ...scanSubtrees(roots, newRoots, isFullScan), // May add to `changes`.
    listenerTargets: listenerTargets ?? [],
    hasMutated,
    hasOverflowed,
    modifiedLineages: hasOverflowed ? [] : getModifiedLineages(changes),
    invalidatedRoots: hasOverflowed ? [] : getInvalidatedRoots(changes),
    transientMessages: takeTransientMessages(wasReported),
  };
  invalidateRetainedContent(isFullScan || hasRuleChange);
  clearChanges();
  markStyleRulesScanned(ruleCount);
  return serializeWithNodes(report);
}

// Scans `nodes`, whose change only the accessibility tree reported, or the whole document if there are none.
// `areNew` says for each whether it is new in that tree.
export function scanNodes(areNew, ...nodes) {
  const candidates = nodes.length ? nodes : [document.documentElement];
  const newCandidates = candidates.filter((_, index) => !nodes.length || areNew[index]);
  const getRoots = items => getScanRoots(items.filter(node => isElement(node) && !isInUserAgentShadowRoot(node)));
  const roots = getRoots(candidates).filter(root => !wasJustScanned(root));
  const newRoots = getRoots(newCandidates).filter(root => !wereListenersJustQueried(root));
  return serializeWithNodes(scanSubtrees(roots, newRoots, false));
}

// A control's hint depends on its descendants.
function findOutermostControl(element) {
  const control = findClosest(element, node => (
    node.matchesSelector(CONTROL_SELECTOR) || getStableMetadata(node)?.clickable || getStableMetadata(node)?.hint));
  return control && (findOutermostControl(getParent(control)) ?? control);
}

function getChangedRoots({ restyled, added, modified }) {
  const elements = [...modified];
  const withChangedHint = elements
    .map(element => findOutermostControl(element) ?? (element.firstChild ? null : element))
    .filter(element => element && (getStableMetadata(element)?.hint || mayLackName(element)));
  const withChangedText = elements
    .filter(element => hasTransformedText(element) || element.matchesSelector(PRESENTATIONAL_SELECTOR));
  const labels = elements.map(element => element.closestMatching('label')).filter(Boolean); // May have lost a field.
  const restyledOrAdded = [...restyled, ...added].map(element => findOutermostControl(element) ?? element);
  return getScanRoots([...restyledOrAdded, ...withChangedHint, ...withChangedText, ...labels]);
}

// A scan reaches slotted content only through its host.
function getScanRoots(elements) {
  const getRoot = element => {
    const { host } = element.getRootNode();
    return host && (element.localName === 'slot' || element.querySelector('slot')) ? getRoot(host) : element;
  };
  return getOutermost(getOutermost(elements).map(getRoot));
}

// Each modified element with its ancestors, up to the first that an earlier lineage contains.
function getModifiedLineages(changes) {
  const listedNodes = new Set();
  const lineages = [...changes.modified].filter(isInDocument).map(element => {
    const lineage = [];
    for (let node = element; node; node = getParent(node)) {
      lineage.push(node);
      if (listedNodes.has(node) && node !== element && getComputedStyle(node).display !== 'inline') break;
      listedNodes.add(node);
    }
    return lineage;
  });
  const labelledNodes = [...getChangedLabelTexts(), ...getRelabelledElements(changes)];
  return [...lineages, getRemovedLabels(changes).slice(0, MAX_ROOT_COUNT), ...labelledNodes.map(node => [node])];
}

// If the accessibility tree may have no node for an invalidated element, its children are listed too.
function getInvalidatedRoots({ added, invalidated }) {
  const roots = getOutermost(added);
  for (const root of getOutermost(invalidated)) {
    walkElements(root, true, element => {
      roots.push(element);
      return mayLackAxNode(element) || undefined;
    });
  }
  return roots;
}

// The accessibility tree has nodes in user-agent shadow roots, such as the default label of `details`. A scan never
// enters those, so their metadata would never be updated.
function isInUserAgentShadowRoot(element) {
  const root = element.getRootNode();
  if (root.nodeType !== Node.DOCUMENT_FRAGMENT_NODE || !root.host) return false;
  return !AUTHOR_SHADOW_HOST.test(root.host.localName) || isInUserAgentShadowRoot(root.host);
}
