// Kinds of elements.

export const CONTROL_ROLES = [
  'button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option',
  'combobox', 'textbox', 'searchbox', 'slider', 'spinbutton', 'treeitem',
];
export const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary', 'option']);
export const TEXTLESS_TAGS = new Set(['head', 'script', 'style', 'noscript', 'template']);
export const TEXT_INPUT_TYPES = ['text', 'search', 'email', 'url', 'tel', 'password', 'number'];
export const ROLE_BY_INPUT_TYPE = {
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button',
};

export const CONTROL_SELECTOR = [
  'a[href]', 'button', 'input', 'select', 'textarea', 'summary', ...CONTROL_ROLES.map(role => `[role=${role}]`),
].join();
export const FIELD_SELECTOR = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
export const FRAME_SELECTOR = 'iframe,frame,object,embed';
export const PRESENTATIONAL_SELECTOR = '[role=none],[role=presentation]';
