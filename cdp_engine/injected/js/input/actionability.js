// Whether an element can be acted on, and whether a hit target counts as that element.

import { getSignificantProperties, isBriefAnimation } from '../dom/animations.js';
import { getEditorPane } from '../dom/code_editors.js';
import { CONTROL_SELECTOR } from '../dom/constants.js';
import { getBoxes, isDisabled, isVisible } from '../dom/element_state.js';
import { containsNode, getLineage } from '../dom/traversal.js';

// The reason for which no action is possible yet, or null.
export function checkActionability(element, mustBeEnabled) {
  if (!element.isConnected) return 'gone';
  if (!getClickSurfaces(element).some(isVisible)) return 'hidden';
  return mustBeEnabled && isTargetDisabled(element) ? 'disabled' : null;
}

export const isTargetDisabled = element => isDisabled(element.control ?? element);

export function isMoving(element) {
  const roots = new Set(getLineage(element).map(node => node.getRootNode()));
  return [...roots].flatMap(root => root.getAnimations()).some(animation => (
    isBriefAnimation(animation) && !animation.effect.pseudoElement && containsNode(animation.effect.target, element)
    && getSignificantProperties(animation).some(name => name !== 'opacity')));
}

// The elements through which `element` can be clicked. A styled checkbox is often a tiny or covered input that is
// operated through its label, an empty link may be stretched over its card, a code editor has its pane, and an area is
// rendered by its image.
export function getClickSurfaces(element) {
  if (element.localName === 'area') {
    const mapReference = `#${element.closestMatching('map')?.name}`;
    return [...element.getRootNode().querySelectorAll('img[usemap]')].filter(image => image.useMap === mapReference);
  }
  const stretchedOver = isStretchedLink(element) ? [element.offsetParent] : [];
  return [getEditorPane(element) ?? element, ...element.labels ?? [], ...stretchedOver];
}

// Whether a pointer event whose target is `hit` acts on `element`.
export function isHitTarget(hit, element) {
  if (!hit) return false;
  if (containsNode(element, hit) || containsNode(getEditorPane(element)?.parentElement, hit)) return true;
  // Content that is slotted into a closed shadow root has no `assignedSlot`.
  const isHit = node => node.contains(hit) || (node.parentNode === hit && node.nodeType === Node.TEXT_NODE);
  const slots = [...element.querySelectorAll('slot')];
  if (slots.some(slot => slot.assignedNodes({ flatten: true }).some(isHit))) return true;
  const label = hit.closestMatching('label'), control = hit.closestMatching(CONTROL_SELECTOR);
  return label?.control === element && !(control && label.contains(control));
}

function isStretchedLink(element) {
  return !!element.offsetParent && !getBoxes(element).length && ['::before', '::after'].some(pseudo => {
    const { content, position, visibility } = getComputedStyle(element, pseudo);
    return content !== 'none' && position === 'absolute' && visibility === 'visible';
  });
}
