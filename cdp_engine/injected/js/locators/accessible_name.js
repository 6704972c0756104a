// The W3C accessible name computation, as Playwright implements it.

import { TEXTLESS_TAGS } from '../dom/constants.js';
import { isSecretField } from '../dom/secrets.js';
import { padUnlessInline } from '../dom/text.js';
import { getReferencedElements, getRenderedChildren, isElement } from '../dom/traversal.js';
import { toWordSet } from '../utils/strings.js';
import { getAriaRole, isHiddenForAria } from './roles.js';

export const NAME_FROM_CONTENT_ROLES = toWordSet('button cell checkbox columnheader gridcell heading link menuitem '
  + 'menuitemcheckbox menuitemradio option radio row rowheader switch tab tooltip treeitem');
export const NAME_PROHIBITED_ROLES = toWordSet('caption code definition deletion emphasis generic insertion mark none '
  + 'paragraph strong subscript superscript term time');
// The roles whose content contributes to the name of an ancestor.
const DESCENDANT_CONTENT_ROLES = new Set([
  ...NAME_FROM_CONTENT_ROLES, ...NAME_PROHIBITED_ROLES,
  '', 'contentinfo', 'list', 'listitem', 'region', 'rowgroup', 'table',
]);
const CAPTION_TAGS = new Map([
  ['fieldset', 'legend'], ['figure', 'figcaption'], ['table', 'caption'], ['svg', 'title'],
]);

export const getAriaLabelledBy = element => getReferencedElements(element, 'aria-labelledby');

// `getLabels(element)` returns its `label` elements. `context` says how the recursion reached `element`.
export function computeAccessibleName(element, getLabels, context = { visited: new Set() }) {
  const { visited, isNested, includesHidden, isInLabel, isInLabelledBy } = context, tag = element.localName;
  if (visited.has(element) || (isNested && !includesHidden && isHiddenForAria(element))) return '';
  if (TEXTLESS_TAGS.has(tag)) return '';
  const getAttribute = name => (element.getAttribute(name)?.trim() ? element.getAttribute(name) : '');
  const getNameFrom = (labels, overrides) => labels.map(label => computeAccessibleName(label, getLabels, {
    ...context, isNested: true, isInLabel: true, includesHidden: isHiddenForAria(label), ...overrides,
  })).join(' ');

  const labelledByName = isInLabelledBy ? '' : getNameFrom(getAriaLabelledBy(element), { isInLabelledBy: true });
  if (labelledByName) return labelledByName;
  visited.add(element);
  const role = getAriaRole(element);
  // An embedded control contributes its value.
  if (isNested && !isSecretField(element) && !getAriaLabelledBy(element).includes(element)) {
    if (tag === 'select') return [...element.selectedOptions].map(option => option.label).join(' ');
    if (/^(textbox|searchbox|combobox)$/.test(role)) return element.value ?? element.textContent;
    if (/^(slider|spinbutton|progressbar|meter)$/.test(role)) {
      return getAttribute('aria-valuetext') || getAttribute('aria-valuenow') || getAttribute('value');
    }
    if (role === 'menu') return '';
  }
  if (getAttribute('aria-label')) return getAttribute('aria-label');
  if (role !== 'none') {
    if (element.matchesSelector('input:is([type=button],[type=submit],[type=reset])')) {
      return element.value.trim() || { submit: 'Submit', reset: 'Reset' }[element.type] || getAttribute('title');
    }
    if (getLabels(element).length) return getNameFrom(getLabels(element));
    if (element.matchesSelector('input[type=file]')) return 'Choose File';
    if (element.matchesSelector('img,area,input[type=image]')) return getAttribute('alt') || getAttribute('title');
    if (element.matchesSelector('input,textarea,select')) return getAttribute('title') || getAttribute('placeholder');
    if (element.matchesSelector('option,optgroup') && getAttribute('label')) return getAttribute('label');
    const caption = CAPTION_TAGS.has(tag) && element.querySelector(`:scope > ${CAPTION_TAGS.get(tag)}`);
    if (caption) return getNameFrom([caption]);
  }
  if (isInLabel || tag === 'summary' || (isNested ? DESCENDANT_CONTENT_ROLES : NAME_FROM_CONTENT_ROLES).has(role)) {
    const content = computeNameFromContent(element, getLabels, { ...context, isNested: true });
    if (isNested ? content : content.trim()) return content;
  }
  return role === 'none' ? '' : getAttribute('title');
}

function computeNameFromContent(element, getLabels, childContext) {
  const texts = getRenderedChildren(element).map(node => {
    if (isElement(node)) return padUnlessInline(node, computeAccessibleName(node, getLabels, childContext));
    return node.nodeType === Node.TEXT_NODE ? node.data : '';
  });
  return getGeneratedText(element, '::before') + texts.join('') + getGeneratedText(element, '::after');
}

function getGeneratedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo), { content } = style;
  if (content === 'none' || content === 'normal') return '';
  if (style.display === 'none' || style.visibility === 'hidden') return '';
  const allTokens = content.match(/"(?:[^"\\]|\\.)*"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|\S/g);
  const tokens = allTokens.slice(allTokens.indexOf('/') + 1); // Alternative text follows a slash.
  if (!tokens.every(token => token[0] === '"')) return '';
  const decodeEscape = (_, code, character) => character ?? String.fromCodePoint(parseInt(code, 16));
  const text = tokens.map(token => token.slice(1, -1)).join('').replace(/\\([\da-f]{1,6}) ?|\\(.)/g, decodeEscape);
  return style.display === 'inline' ? text : ` ${text} `;
}
