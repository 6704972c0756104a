// Temporarily renders skipped content, without changing the layout around it or causing a mutation record.

import { getAutoElements, isAutoElement } from '../dom/content_visibility.js';
import { findClosest, getLineage, getParent, isElement } from '../dom/traversal.js';
import { discardPendingMutations } from './mutations.js';

let undoReveal = null;

// Whether the computed style of `element` may be an override, and not the page's.
export const isRevealed = element => !!undoReveal && isAutoElement(element);

// Reveals `roots` and the auto elements in them until `restoreSkippedContent`. Returns all of those.
export function revealSubtrees(roots) {
  const rootSet = new Set(roots), undoSteps = [];
  const scrollOffsets = [...new Set(roots.flatMap(root => getLineage(getParent(root))))]
    .map(node => [node, node.scrollLeft, node.scrollTop]);
  undoReveal = () => {
    // Innermost first: Chromium does not restyle an element inside skipped content.
    for (const undo of undoSteps.reverse()) undo();
    for (const [node, left, top] of scrollOffsets) {
      if (node.scrollLeft !== left || node.scrollTop !== top) node.scrollTo({ left, top, behavior: 'instant' });
    }
  };
  const elements = getAutoElements().filter(element => (
    findClosest(element, node => rootSet.has(node)) && getComputedStyle(element).contentVisibility === 'auto'));
  const byDepth = Map.groupBy(elements, element => getLineage(element).filter(isAutoElement).length);
  for (const depth of [...byDepth.keys()].sort((a, b) => a - b)) undoSteps.push(revealElements(byDepth.get(depth)));
  return elements;
}

export function restoreSkippedContent() {
  undoReveal?.();
  undoReveal = null;
}

// A selector that matches only `element`, for a style sheet of its document or shadow root.
function getStructuralSelector(element, childIndexes) {
  const steps = [];
  let node = element;
  for (; isElement(node); node = node.parentNode) {
    if (!childIndexes.has(node)) {
      [...node.parentNode.children].forEach((child, index) => childIndexes.set(child, index));
    }
    steps.unshift(`${CSS.escape(node.localName)}:nth-child(${childIndexes.get(node) + 1})`);
  }
  return node.host ? `:host>${steps.join('>')}` : [':root', ...steps.slice(1)].join('>');
}

// Returns the function that removes the rules. Neither an adopted style sheet nor an animation causes a mutation
// record. A layer outranks the page's important rules, but makes Chromium lay out the whole document again.
function addImportantRules(elements, declaration, inLayer = false) {
  const childIndexes = new Map();
  const sheets = [...Map.groupBy(elements, element => element.getRootNode())].map(([scope, members]) => {
    const sheet = new CSSStyleSheet();
    const rules = members.map(member => `${getStructuralSelector(member, childIndexes)}{${declaration}!important}`);
    sheet.replaceSync(inLayer ? `@layer{${rules.join('')}}` : rules.join(''));
    scope.adoptedStyleSheets.push(sheet);
    return [scope, sheet];
  });
  return () => {
    for (const [scope, sheet] of sheets) scope.adoptedStyleSheets.splice(scope.adoptedStyleSheets.indexOf(sheet), 1);
  };
}

function getContentHeight(element) {
  const style = getComputedStyle(element), isBorderBox = style.boxSizing === 'border-box';
  const edges = isBorderBox ? ['paddingTop', 'paddingBottom', 'borderTopWidth', 'borderBottomWidth'] : [];
  return Math.max(edges.reduce((height, edge) => height - parseFloat(style[edge]), parseFloat(style.height)) || 0, 0);
}

// Size containment keeps the layout around each element, and stops Chromium from remembering the content's real size.
function revealElements(elements) {
  const heights = elements.map(getContentHeight);
  const removeContainment = addImportantRules(elements, 'contain:strict');
  const animations = elements.map((element, index) => {
    const keyframe = { contentVisibility: 'visible', containIntrinsicHeight: `auto ${heights[index]}px` };
    return element.animate([keyframe, keyframe], { fill: 'forwards' });
  });
  const importantElements = elements.filter(element => getComputedStyle(element).contentVisibility === 'auto');
  const removeOverrides = addImportantRules(importantElements, 'content-visibility:visible', true);
  // Only an inline style overrides an important inline style.
  const inlineStyles = importantElements.map(element => element.style)
    .filter(style => style?.getPropertyPriority('content-visibility')).map(style => [style, style.contentVisibility]);
  for (const [style] of inlineStyles) style.setProperty('content-visibility', 'visible', 'important');
  return () => {
    for (const [style, value] of inlineStyles) style.setProperty('content-visibility', value, 'important');
    discardPendingMutations();
    for (const animation of animations) animation.cancel();
    removeOverrides();
    removeContainment();
    for (const element of elements) void getComputedStyle(element).contentVisibility; // Forces a style update.
  };
}
