// Walks subtrees, computes the metadata of their elements, and starts tracking those that can change unobserved.

import { getEditorPane, mayBeEditorField } from '../dom/code_editors.js';
import { CONTROL_SELECTOR, CONTROL_TAGS, PRESENTATIONAL_SELECTOR, TEXTLESS_TAGS } from '../dom/constants.js';
import { hasAutoElements, trackAutoElement } from '../dom/content_visibility.js';
import { isAriaHidden, isInputProxyLabel } from '../dom/element_state.js';
import { isSecretField } from '../dom/secrets.js';
import { markShadowRootSeen } from '../dom/shadow_roots.js';
import { containsNode, findClosest, getParent, walkElements } from '../dom/traversal.js';
import { trackAppearance } from './appearance.js';
import { getLayoutDependents } from './collections.js';
import { trackControlState } from './control_states.js';
import { startsTextRun } from './hidden_text.js';
import { trackLabelledBy } from './labels.js';
import {
  addDerivedMetadata, getStableMetadata, markVolatile, setStableMetadata, takeMetadataUpdates,
} from './metadata_store.js';
import { markCanvasSeen, observeMutations } from './mutations.js';
import { isRevealed } from './reveal.js';
import { computeBlockBoundaries, computeStableMetadata, computeTextMetadata } from './stable_metadata.js';
import { observeMessages } from './transient_messages.js';
import { isRequiredChoice } from './volatile_metadata.js';

const MAX_LISTENER_ROOT_COUNT = 30;
const HIDDEN_CONTROL_SELECTOR =
  `[aria-hidden=true]:is(${CONTROL_SELECTOR}),[aria-hidden=true] :is(${CONTROL_SELECTOR})`;

let lastRoots = [], lastListenerRoots = [];

// A listener makes Chromium keep an element in the accessibility tree. The page cannot see this one.
const keepInAxTree = () => {};

export const wasJustScanned = element => lastRoots.some(root => root.contains(element));

export const wereListenersJustQueried = element => lastListenerRoots.some(root => root.contains(element));

// `newRoots` are the subtrees whose click listeners are unknown. With `isFullScan`, all metadata is reported, and not
// only what has changed.
export function scanSubtrees(roots, newRoots, isFullScan) {
  const scannedNodes = new Set(), isWholeDocument = roots[0] === document.documentElement;
  let elementCount = 0;
  for (const root of roots) elementCount += scanSubtree(root, scannedNodes);
  lastRoots = roots;
  const mustRepeat = node => isFullScan || (scannedNodes.has(node) && !isWholeDocument);
  const metadata = takeMetadataUpdates(scannedNodes, mustRepeat);
  // A framework's root has hundreds of listeners, so a common ancestor is queried only if the roots are too many.
  lastListenerRoots = newRoots.length > MAX_LISTENER_ROOT_COUNT ? [findCommonAncestor(newRoots)] : newRoots;
  return { metadata, elementCount, listenerRoots: lastListenerRoots, hasAutoElements: hasAutoElements() };
}

function findCommonAncestor(elements) {
  const containsAll = node => elements.every(element => containsNode(node, element));
  return findClosest(elements[0], containsAll) ?? document.documentElement;
}

// Adds the nodes that have metadata, or have lost it, to `scannedNodes`. Returns the number of elements visited.
function scanSubtree(root, scannedNodes) {
  const parent = getParent(root);
  const rootContext = {
    hasPointer: !!parent && getComputedStyle(parent).cursor === 'pointer',
    isHidden: !!findClosest(parent, isAriaHidden),
  };
  let count = 0;
  walkElements(root, rootContext, (element, inherited) => {
    const tag = element.localName;
    if (TEXTLESS_TAGS.has(tag)) return undefined;
    count++;
    const style = getComputedStyle(element), { display } = style;
    const isHidden = inherited.isHidden || isAriaHidden(element);
    trackElement(element, tag, style);
    if (display === 'none') {
      trackUnrenderedControls(element, isHidden);
      return undefined;
    }
    const hasPointer = style.cursor === 'pointer', hasOwnPointer = hasPointer && !inherited.hasPointer;
    const stableMetadata = isHidden ? null : computeStableMetadata(element, display, hasOwnPointer);
    updateStableMetadata(element, stableMetadata, scannedNodes);
    for (const [text, metadata] of computeTextMetadata(element, !isHidden && style.textTransform !== 'none')) {
      setStableMetadata(text, metadata);
      scannedNodes.add(text);
    }
    if (!isHidden) scanExposedElement(element, tag, style, display, scannedNodes);
    else if (hasOwnPointer || element.matchesSelector(CONTROL_SELECTOR) || startsTextRun(element, display)) {
      markVolatile(element);
    }
    const mayScroll = display !== 'inline' && !CONTROL_TAGS.has(tag) && tag !== 'html';
    if (mayScroll && /auto|scroll/.test(style.overflow)) markVolatile(element);
    const { contentVisibility } = style;
    if (contentVisibility === 'auto') trackAutoElement(element);
    else if (contentVisibility === 'hidden') return undefined; // Styling its content would log a console message.
    const isSameContext = hasPointer === inherited.hasPointer && isHidden === inherited.isHidden;
    return isSameContext ? inherited : { hasPointer, isHidden };
  });
  return count;
}

function trackElement(element, tag, style) {
  if (!isRevealed(element)) trackAppearance(element, style);
  trackControlState(element, tag);
  trackLabelledBy(element);
  if (tag === 'canvas') markCanvasSeen();
  const { shadowRoot } = element;
  if (!shadowRoot) return;
  markShadowRootSeen();
  observeMutations(shadowRoot);
  observeMessages(shadowRoot);
}

// Chromium sends no update when a style rule shows an `aria-hidden` control.
function trackUnrenderedControls(element, isHidden) {
  const selector = isHidden ? CONTROL_SELECTOR : HIDDEN_CONTROL_SELECTOR;
  for (const control of element.querySelectorAll(selector)) markVolatile(control);
  if (isHidden && element.matchesSelector(CONTROL_SELECTOR)) markVolatile(element);
}

function updateStableMetadata(element, metadata, scannedNodes) {
  const previous = getStableMetadata(element);
  if (!metadata && !previous) return;
  setStableMetadata(element, metadata);
  scannedNodes.add(element);
  if (metadata?.clickable || metadata?.draggable) element.addEventListener('mouseup', keepInAxTree);
  else if (previous?.clickable || previous?.draggable) element.removeEventListener('mouseup', keepInAxTree);
}

// For an element that is not `aria-hidden`.
function scanExposedElement(element, tag, style, display, scannedNodes) {
  if (isSecretField(element)) markVolatile(element); // Its value changes without a mutation.
  for (const dependent of getLayoutDependents(element, style)) markVolatile(dependent);
  if (!display.startsWith('inline') && element.matchesSelector(PRESENTATIONAL_SELECTOR)) {
    for (const [text, metadata] of computeBlockBoundaries(element)) {
      addDerivedMetadata(text, metadata);
      scannedNodes.add(text);
    }
  }
  const pane = getEditorPane(element);
  if (pane) { // The pane's text is reported as the field's value, so it must not appear a second time.
    const container = findClosest(pane, node => !node.matchesSelector(PRESENTATIONAL_SELECTOR));
    container.addEventListener('mouseup', keepInAxTree);
    addDerivedMetadata(container, { hides_text: true });
    scannedNodes.add(container);
  }
  if (tag === 'label' ? isInputProxyLabel(element) : isRequiredChoice(element) || mayBeEditorField(element)) {
    markVolatile(element);
  }
}
