// The options of native selects and of comboboxes.

import { dispatchChangeEvents, resolveField } from '../dom/fields.js';
import { getReferencedElements } from '../dom/traversal.js';
import { serializeWithNodes } from '../utils/serialization.js';
import { normalizeWhitespace } from '../utils/strings.js';

const MAX_LISTED_OPTION_COUNT = 25;

const getLabel = option => normalizeWhitespace(option.label);
const isOptionDisabled = option => option.matchesSelector(':disabled');

// Each of `values` matches a label before a value, because the snapshot shows labels. See `SelectResult` in results.py.
export function selectOptions(target, values) {
  const select = resolveField(target);
  select.focus(); // Some pages add the options only now.
  const options = [...select.options];
  const enabledFirst = options.toSorted((a, b) => isOptionDisabled(a) - isOptionDisabled(b));
  const matches = values.map(value => enabledFirst.find(option => getLabel(option) === normalizeWhitespace(value))
    ?? enabledFirst.find(option => option.value === value));
  const missingValue = values.find((_, index) => !matches[index]);
  if (missingValue !== undefined) {
    const allLabels = options.map(getLabel);
    const similar = allLabels.filter(label => missingValue && label.toLowerCase().includes(missingValue.toLowerCase()));
    const labels = [...new Set([...similar, ...allLabels])].slice(0, MAX_LISTED_OPTION_COUNT);
    return { status: 'missing', value: missingValue, optionCount: options.length, labels };
  }
  const disabledOption = matches.find(isOptionDisabled);
  if (disabledOption) return { status: 'disabled', label: getLabel(disabledOption) };
  if (!select.multiple && matches.length !== 1) return { status: 'notMultiple' };
  for (const option of select.multiple ? options : matches) option.selected = matches.includes(option);
  dispatchChangeEvents(select);
  return { status: 'selected', labels: matches.map(getLabel), currentLabels: getSelectedLabels(select) };
}

// Null if `target` is detached.
export function getSelectedLabels(target) {
  return target.isConnected ? [...resolveField(target).selectedOptions].map(getLabel) : null;
}

export function findCombobox(target) {
  return [target, resolveField(target)].find(node => node.matchesSelector('[role=combobox],[aria-haspopup=listbox]'));
}

export function getControlledOptions(target) {
  const combobox = findCombobox(target) ?? target;
  const lists = ['aria-controls', 'aria-owns'].flatMap(name => getReferencedElements(combobox, name));
  return serializeWithNodes(lists.flatMap(list => [...list.querySelectorAll('[role=option]')]));
}
