// Matches locators, with Playwright's semantics. A locator is a list of parts: see `LocatorPart` in locators/model.py.

import { TEXTLESS_TAGS } from '../dom/constants.js';
import { isVisible } from '../dom/element_state.js';
import { hasShadowRoots } from '../dom/shadow_roots.js';
import { getTestIdAttribute } from '../dom/test_id.js';
import { compareDocumentOrder, containsNode, isElement, walkElements } from '../dom/traversal.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { normalizeText } from '../utils/strings.js';
import {
  NAME_FROM_CONTENT_ROLES, NAME_PROHIBITED_ROLES, computeAccessibleName, getAriaLabelledBy,
} from './accessible_name.js';
import { getAriaRole, getAriaState, getRoleSelector, isHiddenForAria } from './roles.js';
import { createTextMatcher, createTextPrefilter } from './text_match.js';

const NAME_SOURCE_SELECTOR = '[aria-label],[aria-labelledby],img,svg,input,select,textarea';
const LABELABLE_SELECTOR = '[aria-label],[aria-labelledby],button,input,meter,output,progress,select,textarea';
const SPECIAL_TEXT_SELECTOR = 'script,style,noscript,input[type=submit],input[type=button],input[type=reset]';

// Unlike the flat tree, locators ignore slots.
export const getParentOrHost = node => node.parentElement ?? node.parentNode?.host ?? null;

const getChildElements = element => [...element.querySelectorAll(':scope > *'), ...element.shadowRoot?.children ?? []];

function collectWithAncestors(elements) {
  const result = new Set();
  for (const element of elements) {
    for (let node = element; node && !result.has(node); node = getParentOrHost(node)) result.add(node);
  }
  return result;
}

function hasAncestorIn(element, ancestors) {
  for (let node = getParentOrHost(element); node; node = getParentOrHost(node)) if (ancestors.has(node)) return true;
  return false;
}

function memoize(compute) {
  const cache = new Map();
  return key => (cache.has(key) ? cache : cache.set(key, compute(key))).get(key);
}

// The string that `filter` requires its elements to contain. Empty if there is none, or if it is a pattern.
function getRequiredText(filter) {
  const innerPart = filter?.kind === 'has' && filter.value.parts[0];
  const text = filter?.kind === 'hasText' ? filter.value : innerPart?.kind === 'text' && innerPart.value;
  return typeof text === 'string' ? text : '';
}

// Caches what it reads, so the document must not change during its lifetime.
export class LocatorEvaluator {
  #axMatches;
  #labelsByControl;
  #specialTextElements; // Those whose text is not their `textContent`.

  // A role part also matches the elements of `axMatches` that its `axMatchIndexes` select.
  constructor(axMatches = []) {
    this.#axMatches = axMatches;
    this.roots = [document];
    for (const root of hasShadowRoots() ? this.roots : []) { // Extended during iteration.
      const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
      for (let node; (node = walker.nextNode());) if (node.shadowRoot) this.roots.push(node.shadowRoot);
    }
  }

  #queryAll = memoize(selector => this.roots.flatMap(root => [...root.querySelectorAll(selector)]));

  // An element's own `labels` property walks the whole document each time.
  #getLabels = element => {
    this.#labelsByControl ??= Map.groupBy(this.#queryAll('label'), label => label.control);
    return this.#labelsByControl.get(element) ?? [];
  };

  getText = memoize(element => this.#computeText(element));

  getName = memoize(element => {
    if (NAME_PROHIBITED_ROLES.has(getAriaRole(element))) return '';
    return normalizeText(computeAccessibleName(element, this.#getLabels));
  });

  getLabelTexts(element) {
    const labelledBy = getAriaLabelledBy(element), ariaLabel = element.getAttribute('aria-label');
    if (labelledBy.length) return labelledBy.map(this.getText);
    return ariaLabel?.trim() ? [ariaLabel] : this.#getLabels(element).map(this.getText);
  }

  // Up to `maxCount` of the elements that `parts` match within `scopes`, or within the document if that is null.
  resolve(parts, maxCount = Infinity, scopes = null) {
    let matches = scopes;
    for (const [index, part] of parts.entries()) {
      if (matches?.length === 0) break;
      const filtered = matches && this.#applyFilter(part, matches);
      matches = filtered ?? this.#queryPart(part, parts[index + 1], matches, maxCount);
    }
    return matches.slice(0, maxCount);
  }

  #queryPart(part, nextPart, scopes, maxCount) {
    const scopeSet = scopes && !/^(css|xpath|text)$/.test(part.kind) && new Set(scopes);
    const [candidates, isMatch] = this.#getCandidates(part, scopes);
    const limit = !nextPart ? maxCount : nextPart.kind === 'nth' && nextPart.value >= 0 ? nextPart.value + 1 : Infinity;
    // Among thousands of rows, the text excludes most of them more cheaply than the role.
    const requiredText = getRequiredText(nextPart), mayContainText = createTextPrefilter(requiredText);
    const matches = [];
    for (const element of candidates) {
      if (scopeSet && !hasAncestorIn(element, scopeSet)) continue;
      if (requiredText && !mayContainText(this.getText(element))) continue;
      if (isMatch(element) && matches.push(element) >= limit) break;
    }
    return matches;
  }

  // Null if `part` is not a filter.
  #applyFilter({ kind, value }, elements) {
    if (kind === 'nth') return elements.at(value) ? [elements.at(value)] : [];
    if (kind === 'visible') return elements.filter(element => isVisible(element) === value);
    if (kind === 'hasText' || kind === 'hasNotText') {
      const matchesText = createTextMatcher(value, false);
      return elements.filter(element => matchesText(this.getText(element)) === (kind === 'hasText'));
    }
    if (kind !== 'has' && kind !== 'hasNot') return null;
    const { parts } = value;
    if (parts.length > 1 || /^(css|xpath)$/.test(parts[0].kind)) {
      return elements.filter(element => this.resolve(parts, 1, [element]).length > 0 === (kind === 'has'));
    }
    const inner = this.resolve(parts, Infinity, elements);
    // A text part can match the scope itself.
    const containers = collectWithAncestors(parts[0].kind === 'text' ? inner : inner.map(getParentOrHost));
    return elements.filter(element => containers.has(element) === (kind === 'has'));
  }

  // Returns the elements that may match `part`, and the predicate that they must satisfy.
  #getCandidates(part, scopes) {
    const { kind, value, exact } = part;
    if (kind === 'role') return this.#getRoleCandidates(part);
    if (kind === 'xpath' || kind === 'css') return [this.#querySelector(part, scopes), () => true];
    const matchesText = createTextMatcher(value, exact ?? false);
    if (kind === 'label') {
      return [this.#queryAll(LABELABLE_SELECTOR), element => this.getLabelTexts(element).some(matchesText)];
    }
    if (kind === 'text') {
      const hasText = element => matchesText(this.getText(element));
      const isInnermostMatch = element => hasText(element) && !getChildElements(element).some(hasText);
      return [this.#getTextCandidates(value, scopes), isInnermostMatch];
    }
    const name = kind === 'testId' ? getTestIdAttribute() : kind;
    const isExact = typeof value === 'string' && (exact || kind === 'testId');
    const matchesValue = isExact ? text => text === value : matchesText;
    return [this.#queryAll(`[${CSS.escape(name)}]`), element => matchesValue(element.getAttribute(name))];
  }

  #getRoleCandidates({ value: role, name, exact, states, axMatchIndexes = [] }) {
    const hasRoleAndName = this.#createRoleMatcher(role, name, exact), elements = this.#queryAll(getRoleSelector(role));
    const axMatches = axMatchIndexes.map(index => this.#axMatches[index]).filter(isElement);
    const hasStates = element => (states ?? []).every(([state, value]) => getAriaState(element, state) === value);
    return [
      axMatches.length ? [...new Set([...elements, ...axMatches])].sort(compareDocumentOrder) : elements,
      element => (
        axMatches.includes(element) || (hasRoleAndName(element) && !isHiddenForAria(element) && hasStates(element))),
    ];
  }

  // Computing a name costs several style reads, so most elements are excluded by their text first.
  #createRoleMatcher(role, name, exact) {
    const matchesName = createTextMatcher(name ?? '', exact);
    const isMatch = element => getAriaRole(element) === role && (name == null || matchesName(this.getName(element)));
    if (typeof name !== 'string') return isMatch;
    const expected = normalizeText(name).toLowerCase(), mayContainName = createTextPrefilter(name);
    return element => {
      const text = NAME_FROM_CONTENT_ROLES.has(role) ? element.textContent.toLowerCase().trim() : '';
      const restMayBeGenerated = expected.includes(text) && !/^[a-z]$/.test(text); // By ::before or ::after.
      return (mayContainName(text) || restMayBeGenerated || !this.#isNamedByText(element)) && isMatch(element);
    };
  }

  #isNamedByText(element) {
    return !element.hasAttribute('aria-label') && !element.hasAttribute('aria-labelledby')
      && !element.shadowRoot && !element.hasAttribute('label') && !this.#getLabels(element).length
      && (!element.firstElementChild || (this.roots.length === 1 && !element.querySelector(NAME_SOURCE_SELECTOR)));
  }

  // A subtree that lacks a string can be pruned. That does not hold for a pattern, which may be anchored.
  #getTextCandidates(expected, scopes) {
    const mayContainText = typeof expected === 'string' ? createTextPrefilter(expected) : () => true;
    const candidates = new Set();
    for (const scope of scopes ?? [document.documentElement]) {
      walkElements(scope, true, element => {
        if (TEXTLESS_TAGS.has(element.localName) || !mayContainText(this.getText(element))) return undefined;
        candidates.add(element);
        return true;
      });
    }
    return candidates;
  }

  #querySelector({ kind, value }, scopes) {
    const queryScope = scope => {
      if (kind === 'xpath') {
        const path = scope === document ? value : value.replace(/^\//, './');
        const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
        return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index))
          .filter(isElement);
      }
      const shadowRoots = this.roots.slice(1).filter(root => scope === document || containsNode(scope, root.host));
      return [
        ...scope.querySelectorAll(value.replace(/^\s*>/, ':scope >')),
        ...shadowRoots.flatMap(root => [...root.querySelectorAll(value)]),
      ];
    };
    return new Set((scopes ?? [document]).flatMap(queryScope));
  }

  #computeText(element) {
    if (TEXTLESS_TAGS.has(element.localName)) return '';
    if (element.localName === 'input') return /^(submit|button|reset)$/.test(element.type) ? element.value : '';
    this.#specialTextElements ??= collectWithAncestors(
      [...this.#queryAll(SPECIAL_TEXT_SELECTOR), ...this.roots.map(root => root.host)]);
    if (!this.#specialTextElements.has(element)) return element.textContent;
    return [...element.childNodes, ...element.shadowRoot?.childNodes ?? []]
      .map(node => (node.nodeType === Node.TEXT_NODE ? node.data : isElement(node) ? this.getText(node) : '')).join('');
  }
}

export function queryLocator(parts, maxCount, ...axMatches) {
  try {
    const matches = new LocatorEvaluator(axMatches).resolve(parts).slice(0, maxCount);
    return serializeWithNodes({ matches, isInvalid: false });
  } catch (error) {
    if (error.name !== 'SyntaxError') throw error;
    return serializeWithNodes({ matches: [], isInvalid: true });
  }
}
