// Roles and states as Playwright computes them from the DOM. They differ from Chromium's tree, for example in layout
// tables and behind a modal dialog, so a locator that must work in Playwright is checked with these.

import { CONTROL_ROLES, PRESENTATIONAL_SELECTOR, ROLE_BY_INPUT_TYPE, TEXTLESS_TAGS } from '../dom/constants.js';
import { getControlRole, isAriaHidden, isDisabled } from '../dom/element_state.js';
import { findClosest, getParent } from '../dom/traversal.js';
import { toWordSet } from '../utils/strings.js';

const TAGS_BY_ROLE = {
  article: 'article', banner: 'header', blockquote: 'blockquote', button: 'button,input', caption: 'caption',
  cell: 'td', checkbox: 'input', code: 'code', columnheader: 'th', combobox: 'select,input', complementary: 'aside',
  contentinfo: 'footer', definition: 'dd', deletion: 'del', dialog: 'dialog', emphasis: 'em', figure: 'figure',
  form: 'form', gridcell: 'td', group: 'details,fieldset,optgroup', heading: 'h1,h2,h3,h4,h5,h6', img: 'img,svg',
  insertion: 'ins', link: 'a,area', list: 'ul,ol,menu', listbox: 'select,datalist', listitem: 'li', main: 'main',
  mark: 'mark', math: 'math', meter: 'meter', navigation: 'nav', option: 'option', paragraph: 'p',
  progressbar: 'progress', radio: 'input', region: 'section', row: 'tr', rowgroup: 'thead,tbody,tfoot',
  rowheader: 'th', search: 'search', searchbox: 'input', separator: 'hr', slider: 'input', spinbutton: 'input',
  status: 'output', strong: 'strong', subscript: 'sub', superscript: 'sup', table: 'table', term: 'dt,dfn',
  textbox: 'textarea,input', time: 'time',
};
const ROLE_BY_TAG = new Map(
  Object.entries(TAGS_BY_ROLE).flatMap(([role, tags]) => tags.split(',').map(tag => [tag, role])),
);
const ARIA_ROLES = new Set([
  ...Object.keys(TAGS_BY_ROLE),
  ...CONTROL_ROLES,
  ...toWordSet('alert alertdialog application document feed generic grid log marquee menu menubar none note '
    + 'presentation radiogroup scrollbar tablist tabpanel timer toolbar tooltip tree treegrid'),
]);

export function getAriaRole(element) {
  const explicitRole = element.getAttribute('role')?.toLowerCase().split(' ').find(role => ARIA_ROLES.has(role));
  if (explicitRole === 'none' || explicitRole === 'presentation') {
    const hasConflict = element.matchesSelector('a[href],button,input,select,textarea,[tabindex],[aria-label]');
    return hasConflict ? getImplicitRole(element) : 'none';
  }
  if (explicitRole) return explicitRole;
  const role = getImplicitRole(element);
  const owner = /^(row|rowgroup|cell|listitem)$/.test(role)
    && element.closestMatching(role === 'listitem' ? 'ul,ol' : 'table');
  return owner && owner.matchesSelector(PRESENTATIONAL_SELECTOR) ? 'none' : role;
}

// A selector for the elements that may have `role`.
export function getRoleSelector(role) {
  const explicitSelector = `[role~="${CSS.escape(role)}" i]`;
  if (!Object.hasOwn(TAGS_BY_ROLE, role)) return explicitSelector;
  const types = Object.keys(ROLE_BY_INPUT_TYPE).filter(type => ROLE_BY_INPUT_TYPE[type] === role);
  const inputSelector = types.length ? `input:is(${types.map(type => `[type=${type}]`)})` : 'input';
  return `${TAGS_BY_ROLE[role].replace('input', inputSelector)},${explicitSelector}`;
}

export function isHiddenForAria(element) {
  if (TEXTLESS_TAGS.has(element.localName) || findClosest(element, isAriaHidden)) return true;
  if (element.checkVisibility({ visibilityProperty: true })) return false;
  const { display, visibility } = getComputedStyle(element), parent = getParent(element);
  const isRenderedWithoutBox = display === 'contents' || (display !== 'none' && element.matchesSelector('select *'));
  return !isRenderedWithoutBox || visibility !== 'visible' || !parent || isHiddenForAria(parent);
}

export function getAriaState(element, state) {
  const attribute = element.getAttribute(`aria-${state}`);
  if (state === 'level') return +(/^h([1-6])$/.exec(element.localName)?.[1] ?? attribute);
  if (state === 'disabled') return isDisabled(element);
  if (state === 'expanded') return element.localName === 'details' ? element.open : attribute && attribute === 'true';
  const isNative = state !== 'pressed' && element.matchesSelector(state === 'checked' ? 'input' : 'option');
  return isNative ? element[state] : attribute === 'true';
}

function getImplicitRole(element) {
  const tag = element.localName, defaultRole = ROLE_BY_TAG.get(tag) ?? '';
  switch (tag) {
    case 'a': case 'area':
      return element.hasAttribute('href') ? defaultRole : '';
    case 'form': case 'section':
      return element.matchesSelector('[aria-label],[aria-labelledby]') ? defaultRole : '';
    case 'header': case 'footer':
      return element.closestMatching('article,aside,main,nav,section,[role=main],[role=region]') ? '' : defaultRole;
    case 'img': {
      const isDecorative = element.matchesSelector('[alt=""]:not([title],[tabindex],[aria-label],[aria-labelledby])');
      return isDecorative ? 'none' : defaultRole;
    }
    case 'input': {
      const role = element.type === 'hidden' ? '' : getControlRole(element);
      return element.list && /^(textbox|searchbox)$/.test(role) ? 'combobox' : role;
    }
    case 'select':
      return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
    case 'td':
      return element.closestMatching('table')?.matchesSelector('[role=grid],[role=treegrid]') ? 'gridcell' : 'cell';
    case 'th': {
      const isNextToData = [element.previousElementSibling, element.nextElementSibling]
        .some(cell => cell?.localName === 'td' && (cell.textContent.trim() || cell.firstElementChild));
      return (element.scope ? element.scope.startsWith('row') : isNextToData) ? 'rowheader' : 'columnheader';
    }
    default:
      return defaultRole;
  }
}
