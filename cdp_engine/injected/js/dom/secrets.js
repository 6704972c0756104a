// The fields whose values must not be reported. A "Show" button changes a password field's type or replaces the
// element, so both are tracked from document start.

import { TEXT_INPUT_TYPES } from './constants.js';
import { onShadowRootAttached } from './shadow_roots.js';
import { isElement } from './traversal.js';

const PASSWORD_AUTOCOMPLETE = /(^|\s)(current|new)-password(\s|$)/i;
const TYPE_OBSERVER_OPTIONS = { subtree: true, attributeFilter: ['type'], attributeOldValue: true };

const passwordFields = new WeakSet(), removedPasswordKeys = new Set(), observedRoots = new WeakSet();
const secretValues = new WeakMap(); // Field -> a secret typed into it that is too common to be recognized in text.
const observer = new MutationObserver(trackPasswordFields);

// Whether the value of `element` is a password, masked or revealed.
export function isPasswordField(element) {
  const tag = element.localName;
  if (tag !== 'textarea' && !(tag === 'input' && TEXT_INPUT_TYPES.includes(element.type))) return false;
  trackPasswordFields(observer.takeRecords());
  // Some pages reveal a password by hiding its field and showing a copy next to it.
  const isHiddenOriginal = field => (
    field?.type === 'password' && field.value && field.value === element.value && !field.checkVisibility());
  const isPassword = hasPasswordMarkup(element)
    || /disc|circle|square/.test(getComputedStyle(element).webkitTextSecurity)
    || [element.previousElementSibling, element.nextElementSibling].some(isHiddenOriginal);
  if (isPassword) {
    passwordFields.add(element);
    observeRoot(element.getRootNode());
  }
  return isPassword;
}

export function setSecretValue(field, value) {
  secretValues.set(field, value);
}

export const getRawValue = field => `${field.value ?? field.innerText}`;

// Whether `text`, by default the value of `field`, contains the secret that was typed into `field`.
export const containsSecret = (field, text) => (
  secretValues.has(field) && (text ?? getRawValue(field)).includes(secretValues.get(field)));

export const isSecretField = element => isPasswordField(element) || containsSecret(element);

function hasPasswordMarkup(field) {
  return passwordFields.has(field) || field.type === 'password'
    || PASSWORD_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '');
}

function getFieldKeys(field) {
  return ['id', 'name'].filter(name => field.getAttribute(name)).map(name => `${name}=${field.getAttribute(name)}`);
}

function getInputs(nodes) {
  return [...nodes].filter(isElement)
    .flatMap(node => (node.localName === 'input' ? [node] : [...node.querySelectorAll('input')]));
}

// Whether `input`, at the position of the removed `field`, is the same field and not one of the next form.
function isReplacement(field, input, isOnlyInput) {
  if (field.value && field.value === input.value) return true;
  const [before, after] = [field, input]
    .map(element => ['name', 'aria-label', 'placeholder'].map(name => element.getAttribute(name) ?? '').join(''));
  return before === after && (isOnlyInput || before !== '');
}

function trackPasswordFields(records) {
  const parents = new Set();
  for (const { type, target, oldValue, removedNodes } of records) {
    if (type === 'attributes' && oldValue?.toLowerCase() === 'password') passwordFields.add(target);
    if (type !== 'childList' || !removedNodes.length) continue;
    for (const field of getInputs(removedNodes).filter(hasPasswordMarkup)) {
      parents.add(target);
      for (const key of getFieldKeys(field)) removedPasswordKeys.add(key);
    }
  }
  for (const parent of parents) {
    const parentRecords = records.filter(record => record.target === parent);
    const [removed, added] = ['removedNodes', 'addedNodes']
      .map(list => parentRecords.flatMap(record => getInputs(record[list])));
    for (const [index, field] of removed.entries()) {
      const input = added[index];
      if (!input || !hasPasswordMarkup(field)) continue;
      if (isReplacement(field, input, removed.length === 1)) passwordFields.add(input);
    }
  }
  for (const { addedNodes } of removedPasswordKeys.size ? records : []) {
    for (const input of getInputs(addedNodes)) {
      if (getFieldKeys(input).some(key => removedPasswordKeys.has(key))) passwordFields.add(input);
    }
  }
}

function observeRoot(root) {
  if (observedRoots.has(root)) return;
  observedRoots.add(root);
  observer.observe(root, { ...TYPE_OBSERVER_OPTIONS, childList: true });
}

// `childList` would cost a record for each parsed node, so it is observed only once parsing ends.
if (document.readyState === 'loading') observer.observe(document, TYPE_OBSERVER_OPTIONS);
else observeRoot(document);
document.addEventListener('readystatechange', () => observeRoot(document));
onShadowRootAttached(observeRoot);
