// Text predicates, with Playwright's semantics.

import { findLongest, normalizeText } from '../utils/strings.js';

// `expected` is a string, or {pattern, flags}.
export function createTextMatcher(expected, exact) {
  if (typeof expected !== 'string') {
    const pattern = new RegExp(expected.pattern, expected.flags);
    return text => pattern.test(text);
  }
  const normalized = exact ? normalizeText(expected) : normalizeText(expected).toLowerCase();
  return text => (exact ? normalizeText(text) === normalized : normalizeText(text).toLowerCase().includes(normalized));
}

// A cheap predicate that accepts every text that could contain `expected`, whatever its white space.
export function createTextPrefilter(expected) {
  const word = findLongest(normalizeText(expected).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []);
  return text => text.toLowerCase().includes(word) || /[\u200b\u00ad]/.test(text);
}
