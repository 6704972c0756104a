// The search for visible text, for waits and assertions.

import { isVisible } from '../dom/element_state.js';
import { getFlatTreeText } from '../dom/text.js';
import { normalizeWhitespace, truncate } from '../utils/strings.js';
import { LocatorEvaluator } from './evaluator.js';
import { createTextMatcher } from './text_match.js';

const MAX_REPORTED_TEXT_LENGTH = 5000;

// Searches `scope`, or the document, for a visible element that matches both `loosePattern` and `phrasePattern`.
// Reports the first of the locator parts `candidates` that matches it. See `VisibleTextResult` in results.py.
export function findVisibleText(loosePattern, phrasePattern, candidates, scope) {
  const evaluator = new LocatorEvaluator(), matchesPhrase = createTextMatcher(phrasePattern);
  const resolvePart = part => evaluator.resolve([part], Infinity, scope ? [scope] : null);
  const looseMatches = resolvePart({ kind: 'text', value: loosePattern }).filter(isVisible);
  const element = looseMatches.find(node => matchesPhrase(getFlatTreeText(node)) && matchesPhrase(getWordText(node)));
  if (!element) return { match: null, text: looseMatches.length ? getReportedText(looseMatches[0]) : '' };
  const candidateMatches = candidates.map(resolvePart);
  const candidateIndex = candidateMatches.findIndex(matches => matches.includes(element));
  const isUnique = candidateMatches[candidateIndex].length === 1;
  return { match: { candidateIndex, isUnique }, text: getReportedText(element) };
}

const getReportedText = element => truncate(normalizeWhitespace(getFlatTreeText(element)), MAX_REPORTED_TEXT_LENGTH);

// Includes the adjacent text nodes, since an inline element may contain only part of a word, as in `Un<b>done</b>`.
function getWordText(element) {
  const style = getComputedStyle(element);
  const getAdjacentText = (node, side) => (node?.nodeType === Node.TEXT_NODE && style.display === 'inline'
    && style[`margin${side}`] === '0px' && style[`padding${side}`] === '0px' ? node.data : '');
  return getAdjacentText(element.previousSibling, 'Left') + getFlatTreeText(element)
    + getAdjacentText(element.nextSibling, 'Right');
}
