// Generates a locator that matches exactly one element.

import { getElementAtPoint, isVisible } from '../dom/element_state.js';
import { getTestIdAttribute } from '../dom/test_id.js';
import { findLongest, normalizeText, normalizeWhitespace, toWordSet } from '../utils/strings.js';
import { NAME_PROHIBITED_ROLES } from './accessible_name.js';
import { LocatorEvaluator, getParentOrHost } from './evaluator.js';
import { getAriaRole, isHiddenForAria } from './roles.js';

const MAX_TEXT_LENGTH = 80, MAX_SCOPE_COUNT = 6, MAX_ROW_TEXT_COUNT = 4;
const REPEATING_ROLES = toWordSet('row listitem article');
const SCOPE_ROLES = toWordSet('alertdialog article banner complementary contentinfo dialog figure form grid group list '
  + 'listbox main menu menubar navigation radiogroup region search table tablist tabpanel toolbar tree');
const GENERATED_ID = /\d{3}|[:«]|^_r_|[\da-f]{8}|^mw[\w-]{2,3}$/i;
const FRAMEWORK_ID = /^(ember|mui-|react-|radix-|headlessui-|mat-|cdk-|el-id-|ext-)\S*\d/i;

// The best locator that matches only `target`, or null. Without `usesPageText`, it contains no text of the page.
export function generateLocator(target, usesPageText, forPointer) {
  const generator = new SelectorGenerator(usesPageText), element = forPointer ? getPointerTarget(target) : target;
  if (!generator.roots.includes(element.getRootNode())) return null;
  for (const parts of generator.iterateCandidates(element)) if (generator.isUnique(parts, element)) return parts;
  return null;
}

export function isUniqueMatch(target, parts, forPointer) {
  return (!forPointer || getPointerTarget(target) === target) && new SelectorGenerator(true).isUnique(parts, target);
}

// A styled checkbox is often a tiny or covered input. Playwright will not click that, but will click its label.
function getPointerTarget(element) {
  const label = element.matchesSelector('input[type=checkbox],input[type=radio]')
    && [...element.labels].find(isVisible);
  if (!label) return element;
  const box = element.getBoundingClientRect();
  const hit = getElementAtPoint(box.x + box.width / 2, box.y + box.height / 2, element);
  return box.width <= 1 || box.right < 0 || (hit && hit !== element) ? label : element;
}

// Yields [text, exact], a substring match first. The substring "Item 1" would match "Item 12" once the former is gone.
function* iterateTextVariants(text) {
  const segment = findLongest(text.split(/[\ue000-\uf8ff]/).map(normalizeWhitespace)); // Without icon font glyphs.
  if (!segment) return;
  if (segment.length > MAX_TEXT_LENGTH) {
    yield [[...segment].slice(0, MAX_TEXT_LENGTH).join('').replace(/ \S*$/, ''), false];
  } else if (!/^\d|\d$/.test(text)) {
    yield [segment, false];
  }
  if (text.length <= 3 * MAX_TEXT_LENGTH) yield [text, true];
}

const createCssPart = value => ({ kind: 'css', value });

const getExposedRole = element => (isHiddenForAria(element) ? '' : getAriaRole(element));

const canHaveName = role => !!role && !NAME_PROHIBITED_ROLES.has(role);

// Empty if the element has no id, or one that may change between page loads.
function getIdSelector(element) {
  const id = element.getAttribute('id');
  return id && !GENERATED_ID.test(id) && !FRAMEWORK_ID.test(id) ? `#${CSS.escape(id)}` : '';
}

function getRowTexts(row) {
  const texts = [], walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node; texts.length < MAX_ROW_TEXT_COUNT && (node = walker.nextNode());) {
    const text = normalizeText(node.data), parent = node.parentElement;
    if (!/[\p{L}\p{N}]/u.test(text) || parent.closestMatching('button,select,textarea')) continue;
    if (isVisible(parent)) texts.push(text);
  }
  return texts;
}

class SelectorGenerator extends LocatorEvaluator {
  #usesPageText;
  #scope = null; // {parts, element}: a locator that is known to be unique, and is not evaluated again.

  constructor(usesPageText) {
    super();
    this.#usesPageText = usesPageText;
  }

  resolve(parts, maxCount, scopes) {
    const scope = this.#scope;
    if (!scope?.parts.every((part, index) => part === parts[index])) return super.resolve(parts, maxCount, scopes);
    return super.resolve(parts.slice(scope.parts.length), maxCount, [scope.element]);
  }

  isUnique(parts, element) {
    const matches = this.resolve(parts, 2);
    return matches.length === 1 && matches[0] === element;
  }

  // Locators for `element`, the best first.
  *iterateCandidates(element) {
    const userFacingParts = [];
    for (const part of this.#iterateUserFacingParts(element)) {
      userFacingParts.push(part);
      yield [part];
    }
    // For an element with its own text, scoping by a region is preferred to its id.
    for (const parts of this.#iterateScopeLocators(element)) {
      if (!userFacingParts.length || parts[0].kind !== 'css') yield parts;
    }
    const role = getExposedRole(element), parent = getParentOrHost(element) ?? element;
    const barePart = canHaveName(role) ? { kind: 'role', value: role } : createCssPart(CSS.escape(element.localName));
    const matchingParts = userFacingParts.filter(part => this.resolve([part], Infinity, [parent]).includes(element));
    if (!matchingParts.length) yield* this.#iterateAttributeLocators(element);
    const innerParts = matchingParts.length ? matchingParts.slice(0, 2) : [barePart];
    // Only the nearest scope: what is ambiguous in it is ambiguous in a larger one.
    this.#scope = this.#findUniqueScope(element);
    if (this.#scope) for (const part of innerParts) yield [...this.#scope.parts, part];
    if (matchingParts.length) yield* this.#iterateAttributeLocators(element);
    else yield [barePart];
    if (innerParts.at(-1).kind !== 'css') {
      const parts = [...this.#scope?.parts ?? [], innerParts.at(-1)], index = this.resolve(parts).indexOf(element);
      if (index >= 0) yield [...parts, { kind: 'nth', value: index }];
    }
    yield* this.#iterateStructuralLocators(element);
  }

  #getTextVariants(text) {
    return this.#usesPageText ? [...iterateTextVariants(text)] : [];
  }

  #findUniqueScope(element) {
    let triedCount = 0;
    for (let node = getParentOrHost(element); node && triedCount < MAX_SCOPE_COUNT; node = getParentOrHost(node)) {
      const locators = [...this.#iterateScopeLocators(node)];
      const parts = locators.find(locator => this.isUnique(locator, node));
      if (parts) return { parts, element: node };
      if (locators.length) triedCount++;
    }
    return null;
  }

  // Single parts that match `element` by what a user sees, or by its test id. The best comes first.
  *#iterateUserFacingParts(element) {
    const role = getExposedRole(element), testId = element.getAttribute(getTestIdAttribute());
    const name = canHaveName(role) && !REPEATING_ROLES.has(role) ? this.getName(element) : '';
    const createParts = (kind, text) => this.#getTextVariants(text).map(([value, exact]) => ({ kind, value, exact }));
    for (const [text, exact] of this.#getTextVariants(name)) yield { kind: 'role', value: role, name: text, exact };
    yield* createParts('label', normalizeText(this.getLabelTexts(element)[0]));
    if (testId) yield { kind: 'testId', value: testId };
    for (const kind of name ? ['placeholder'] : ['placeholder', 'alt', 'title']) {
      yield* createParts(kind, element.getAttribute(kind)?.trim() ?? '');
    }
    const containsUserInput = element.isContentEditable || element.matchesSelector('textarea,select');
    if (!name && !containsUserInput && !SCOPE_ROLES.has(role) && role !== 'row') {
      yield* createParts('text', normalizeText(this.getText(element)));
    }
  }

  *#iterateAttributeLocators(element) {
    const tag = CSS.escape(element.localName), idSelector = getIdSelector(element);
    if (idSelector) yield [createCssPart(idSelector)];
    for (const name of ['name', 'href', 'src', 'title']) {
      const value = element.getAttribute(name) ?? '';
      if (/^[^"\\\n\r\f\0]+$/.test(value) && value.length <= MAX_TEXT_LENGTH && this.#getTextVariants(value).length) {
        yield [createCssPart(`${tag}[${name}="${value}"]`)];
      }
    }
  }

  // Locators for `element` as a container: a row by a text in it, and any other by its name.
  *#iterateScopeLocators(element) {
    const role = getAriaRole(element), rolePart = { kind: 'role', value: role }, idSelector = getIdSelector(element);
    if (SCOPE_ROLES.has(role) || element.hasAttribute(getTestIdAttribute())) {
      for (const part of this.#iterateUserFacingParts(element)) if (/^(role|testId)$/.test(part.kind)) yield [part];
    }
    if (REPEATING_ROLES.has(role)) {
      for (const [value, exact] of getRowTexts(element).flatMap(text => this.#getTextVariants(text))) {
        const textPart = { kind: 'text', value, exact };
        yield [rolePart, exact ? { kind: 'has', value: { parts: [textPart] } } : { kind: 'hasText', value }];
      }
    } else if (SCOPE_ROLES.has(role) && role !== 'list') {
      yield [rolePart];
    }
    if (idSelector) yield [createCssPart(idSelector)];
  }

  // CSS paths, the shortest first. Each shadow root starts a new part.
  *#iterateStructuralLocators(element) {
    const innerParts = [], steps = [];
    for (let node = element; node; node = getParentOrHost(node)) {
      const sameTagSiblings = [...node.parentNode.querySelectorAll(node.parentElement ? ':scope > *' : '*')]
        .filter(other => other.localName === node.localName && other.parentNode === node.parentNode);
      const idSelector = getIdSelector(node);
      if (idSelector) yield [createCssPart([idSelector, ...steps].join(' > ')), ...innerParts];
      const position = sameTagSiblings.length > 1 ? `:nth-of-type(${sameTagSiblings.indexOf(node) + 1})` : '';
      steps.unshift(CSS.escape(node.localName) + position);
      yield [createCssPart(steps.join(' > ')), ...innerParts];
      if (!node.parentElement) innerParts.unshift(createCssPart(steps.splice(0).join(' > ')));
    }
    const tagPart = createCssPart(CSS.escape(element.localName));
    yield [tagPart, { kind: 'nth', value: this.resolve([tagPart]).indexOf(element) }];
  }
}
