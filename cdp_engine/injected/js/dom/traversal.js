// Traversal of the flat tree: through slots, and across shadow boundaries.

// Not `instanceof`, which fails for a node that was adopted from another frame.
export const isElement = node => node?.nodeType === Node.ELEMENT_NODE;

// A node that was moved to another frame is still connected.
export const isInDocument = node => node.isConnected && node.ownerDocument === document;

export const isNonBlankText = node => node.nodeType === Node.TEXT_NODE && !!node.data.trim();

// A form field named `parentElement` or `assignedSlot` would shadow that property, and lead back into the form.
const parentElementGetter = Object.getOwnPropertyDescriptor(Node.prototype, 'parentElement').get;

export function getParent(node) {
  const slot = node.assignedSlot?.localName === 'slot' ? node.assignedSlot : null;
  return slot ?? parentElementGetter.call(node) ?? node.parentNode?.host ?? null;
}

// `element` and its ancestors, nearest first.
export function getLineage(element) {
  const nodes = [];
  for (let node = element; node; node = getParent(node)) nodes.push(node);
  return nodes;
}

export function findClosest(node, predicate) {
  while (node && !predicate(node)) node = getParent(node);
  return node;
}

export const containsNode = (ancestor, descendant) => !!findClosest(descendant, node => node === ancestor);

export function addWithAncestors(elements, element) {
  for (let node = element; node && !elements.has(node); node = getParent(node)) elements.add(node);
}

// Those of `elements` that are in this document and have no ancestor among them.
export function getOutermost(elements) {
  const connected = new Set([...elements].filter(isInDocument));
  return [...connected].filter(element => !findClosest(getParent(element), node => connected.has(node)));
}

export function getRenderedChildren(element) {
  const assignedNodes = element.localName === 'slot' ? element.assignedNodes() : [];
  return assignedNodes.length ? assignedNodes : [...(element.shadowRoot ?? element).childNodes];
}

export const compareDocumentOrder = (a, b) => (
  a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);

// The elements that an id reference list, such as `aria-controls`, refers to.
export function getReferencedElements(element, attributeName) {
  const ids = (element.getAttribute(attributeName) ?? '').split(/\s+/);
  return ids.map(id => id && element.getRootNode().getElementById?.(id)).filter(Boolean);
}

// Visits elements in document order, including open shadow roots. `visit(element, context)` returns the context for
// the children, or undefined to skip them.
export function walkElements(root, rootContext, visit) {
  const elements = [root], contexts = [rootContext];
  while (elements.length) {
    const element = elements.pop(), context = visit(element, contexts.pop());
    if (context === undefined) continue;
    for (let child = element.lastElementChild; child; child = child.previousElementSibling) {
      elements.push(child);
      contexts.push(context);
    }
    for (let child = element.shadowRoot?.lastElementChild; child; child = child.previousElementSibling) {
      elements.push(child);
      contexts.push(context);
    }
  }
}
