// Seeded random changes to a page. `change()` applies one, and returns its name.
// The test substitutes a number for this global.
/* global SEED */
let state = SEED, serial = 0;
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const pick = items => items[Math.floor(random() * items.length)];
const nextWord = () => pick(['amber', 'birch', 'cedar', 'delta', 'ember', 'fjord']) + ++serial;
const shadowRoots = [];

const FRAGMENTS = [
  () => `<p>${nextWord()} <a href="/${nextWord()}">${nextWord()}</a> <b>${nextWord()}</b> <span>${nextWord()}</span></p>`,
  () => `<button>${nextWord()}</button>`,
  () => `<button class="icon-${nextWord()}"><svg width=9 height=9></svg></button>`,
  () => `<label>${nextWord()} <input value=${nextWord()}></label>`,
  id => `<label for=${id}>${nextWord()}</label><input id=${id} type=checkbox>`,
  () => `<label><input type=checkbox hidden>${nextWord()}</label>`,
  () => `<label><input type=radio name=choice>${nextWord()}</label>`,
  () => `<select aria-label=${nextWord()}><option>${nextWord()}<option>${nextWord()}</select>`,
  () => `<textarea placeholder=${nextWord()}></textarea>`,
  () => `<input type=range aria-label=${nextWord()}>`,
  () => `<ul><li>${nextWord()}<li><a href=#>${nextWord()}</a></ul>`,
  () => `<ol><li>${nextWord()}<li>${nextWord()}</ol>`,
  () => `<table><tr><th>${nextWord()}<th>${nextWord()}<tr><td>${nextWord()}<td><button>${nextWord()}</button></table>`,
  () => `<section><h2>${nextWord()}</h2><div>${nextWord()}</div></section>`,
  () => `<nav aria-label=${nextWord()}><div><a href=/${nextWord()}><img alt=${nextWord()} width=9 height=9></a></div></nav>`,
  () => `<details><summary>${nextWord()}</summary><p>${nextWord()}</p></details>`,
  () => `<div style="cursor:pointer">${nextWord()}</div>`,
  () => `<div contenteditable>${nextWord()}</div>`,
  () => `<div style="height:30px;overflow:auto"><p>${nextWord()}</p></div>`,
  id => `<span id=${id}>${nextWord()}</span><button aria-labelledby=${id}></button>`,
  () => `<fieldset><legend>${nextWord()}</legend><input aria-label=${nextWord()}></fieldset>`,
  () => `<div class=menu><input type=checkbox><div>${nextWord()} <span id=${nextWord()}>${nextWord()}</span> <a href=#>${nextWord()}</a></div></div>`,
  () => `<div><div><span>${nextWord()}</span></div></div>`,
  () => `<canvas tabindex=0 width=20 height=20><table role=grid><tr role=row><td role=gridcell tabindex=-1>${nextWord()}</table></canvas>`,
  () => `<canvas width=20 height=20><p>${nextWord()} <b>${nextWord()}</b></p><label>${nextWord()}<input type=checkbox></label></canvas>`,
  () => `<form><input type=email aria-label=${nextWord()}><input type=number value=5 aria-label=${nextWord()}></form>`,
  id => `<div><input type=radio name=${id} required aria-label=${nextWord()}><input type=radio name=${id} aria-label=${nextWord()}></div>`,
  () => `<select multiple aria-label=${nextWord()}><option>${nextWord()}<option>${nextWord()}</select>`,
  () => `<section style="content-visibility:auto"><h2>${nextWord()}</h2><div>${nextWord()} <input aria-label=${nextWord()}></div></section>`,
  () => `<progress max=100 aria-label=${nextWord()}></progress>`,
];
const pickFragment = () => pick(FRAGMENTS)(nextWord());

const getRoots = () => [
  document.getElementById('arena'),
  document.querySelector('dialog'),
  ...shadowRoots.filter(root => root.isConnected),
  ...[...document.querySelectorAll('iframe')].map(frame => frame.contentDocument?.body).filter(Boolean),
];
const queryAll = selector => getRoots().flatMap(root => [...root.querySelectorAll(selector)]);
const pickElement = (selector = ':not(option,svg,tbody,slot)') => pick(queryAll(selector));
const pickContainer = () => pick([...queryAll('div:not([contenteditable]),section,li,td,nav,fieldset'), ...getRoots()]);
const toggleAttribute = (element, name, value) =>
  element?.hasAttribute(name) ? element.removeAttribute(name) : element?.setAttribute(name, value);
const toggleStyle = (style, name, value) => style?.setProperty(name, style.getPropertyValue(name) ? '' : value);
const insertHtml = html => {
  const parent = pickContainer(), template = document.createElement('template');
  template.innerHTML = html;
  const first = template.content.firstElementChild;
  parent.insertBefore(template.content, pick([...parent.childNodes, null]));
  return first;
};
const getTextNodes = selector => queryAll(selector).flatMap(element => [...element.childNodes]).filter(node => node.nodeType === Node.TEXT_NODE);
const listenerRemovers = [];
const pickRule = () => pick([...document.styleSheets[0].cssRules]);
// Half the time, undo an earlier change, so that the page does not end up hidden.
const pickPreferred = selector => (random() < 0.5 && pickElement(selector)) || pickElement();

const CHANGES = {
  add: () => insertHtml(pickFragment()),
  addMore: () => insertHtml(pickFragment() + pickFragment()),
  refill: () => document.getElementById('arena').insertAdjacentHTML('beforeend', pickFragment() + pickFragment() + pickFragment()),
  remove: () => { do pickElement()?.remove(); while (queryAll('*').length > 250); },
  rerender: () => { const element = pickElement('div,section,li,td'); if (element) element.innerHTML = pickFragment(); },
  move: () => {
    const element = pickElement(), parent = pickContainer();
    try {
      if (element?.ownerDocument === parent.ownerDocument) parent.append(element);
    } catch {
      // `parent` is inside `element`.
    }
  },
  text: () => { const element = pickElement('a,b,span,h2,button,td,th,summary,legend,option'); if (element) element.textContent = nextWord(); },
  data: () => { const node = pickElement()?.firstChild; if (node?.nodeType === Node.TEXT_NODE) node.data = nextWord(); },
  appendData: () => pick(getTextNodes('*'))?.appendData(` ${nextWord()}`),
  clearData: () => { const node = pick(getTextNodes('*')); if (node) node.data = node.data ? '' : nextWord(); },
  splitText: () => { const node = pick(getTextNodes('*')); node?.splitText(node.length >> 1); },
  canvasData: () => { const node = pick(getTextNodes('canvas *')); if (node) node.nodeValue = nextWord(); },
  canvasChild: () => pickElement('canvas, canvas p')?.insertAdjacentHTML('beforeend', `<button>${nextWord()}</button>`),
  customValidity: () => { const field = pickElement('input,select,textarea'); field?.setCustomValidity(field.validity.customError ? '' : nextWord()); },
  constraint: () => toggleAttribute(pickElement('input'), ...pick([['pattern', '\\d+'], ['max', '3'], ['min', '7'], ['step', '2'], ['required', '']])),
  radioGroup: () => pickElement('[type=radio]')?.setAttribute('name', pick(['choice', 'other'])),
  reset: () => pickElement('form')?.reset(),
  // `indeterminate` unsets `:checked`, but Chromium restyles the siblings only at their next unrelated change.
  indeterminate: () => { const field = pickElement('[type=checkbox]'); if (field && !field.matches('.menu > *')) field.indeterminate = !field.indeterminate; },
  optionSelected: () => { const option = pickElement('option'); if (option) option.selected = !option.selected; },
  progress: () => { const bar = pickElement('progress'); if (bar) bar.value = serial++ % 100; },
  handler: () => { const element = pickElement('div,span,li'); if (element) element.onclick = element.onclick ? null : () => {}; },
  removableListener: () => {
    const element = pickElement('div,span,p'), listener = () => {}, controller = new AbortController();
    element?.addEventListener('mousedown', listener, { signal: controller.signal });
    listenerRemovers.push(pick([() => controller.abort(), () => element?.removeEventListener('mousedown', listener)]));
  },
  removeListener: () => listenerRemovers.pop()?.(),
  href: () => pickElement('a')?.setAttribute('href', `/${nextWord()}`),
  unlink: () => toggleAttribute(pickElement('a'), 'href', '/again'),
  label: () => toggleAttribute(pickElement(), 'aria-label', nextWord()),
  title: () => toggleAttribute(pickElement(), 'title', nextWord()),
  alt: () => pickElement('img')?.setAttribute('alt', nextWord()),
  role: () => toggleAttribute(pickElement('div,span,li'), 'role', pick(['button', 'alert', 'group', 'tab', 'presentation'])),
  hidden: () => toggleAttribute(pickPreferred('[hidden]'), 'hidden', ''),
  ariaHidden: () => toggleAttribute(pickPreferred('[aria-hidden]'), 'aria-hidden', 'true'),
  inert: () => toggleAttribute(pickPreferred('[inert]'), 'inert', ''),
  disabled: () => toggleAttribute(pickElement('button,input,select,fieldset'), 'disabled', ''),
  ariaDisabled: () => toggleAttribute(pickElement('button,div,nav'), 'aria-disabled', 'true'),
  state: () => toggleAttribute(pickElement('button,input'), pick(['aria-expanded', 'aria-pressed', 'aria-invalid', 'required', 'readonly']), 'true'),
  listener: () => pickElement('div,span')?.addEventListener('click', () => {}),
  tabindex: () => toggleAttribute(pickElement('div,span'), 'tabindex', '0'),
  open: () => toggleAttribute(pickElement('details'), 'open', ''),
  display: () => toggleStyle(pickPreferred('[style*=display]')?.style, 'display', pick(['none', 'inline', 'block', 'contents'])),
  visibility: () => toggleStyle(pickPreferred('[style*=visibility]')?.style, 'visibility', pick(['hidden', 'visible'])),
  contentVisibility: () => toggleStyle(pickPreferred('[style*=content-visibility]')?.style, 'content-visibility', pick(['auto', 'auto', 'hidden'])),
  scroll: async () => {
    scrollTo(0, pick([0, random(), 1]) * document.documentElement.scrollHeight);
    for (let count = 0; count < 3; count++) await new Promise(requestAnimationFrame);
  },
  reflow: () => toggleStyle(document.body.style, 'width', '300px'),
  cursor: () => toggleStyle(pickElement()?.style, 'cursor', 'pointer'),
  transform: () => toggleStyle(pickElement()?.style, 'text-transform', 'uppercase'),
  className: () => pickElement()?.classList.toggle(pick(['a', 'b', 'c'])),
  cssom: () => toggleStyle(pickRule().style, ...pick([['display', 'none'], ['visibility', 'hidden'], ['content', `"${nextWord()}"`]])),
  value: () => { const field = pickElement('input,textarea'); if (field) field.value = field.type === 'range' ? serial++ % 100 : nextWord(); },
  checked: () => { const field = pickElement('[type=checkbox],[type=radio]'); if (field) field.checked = !field.checked; },
  selected: () => { const select = pickElement('select'); if (select) select.selectedIndex = 1 - select.selectedIndex; },
  focus: () => pickElement('a,button,input,textarea,select,[tabindex]')?.focus(),
  blur: () => document.activeElement.blur(),
  shadow: () => {
    const root = insertHtml(`<div><i>${nextWord()}</i></div>`).attachShadow({ mode: pick(['open', 'closed']) });
    root.innerHTML = `${pickFragment()}<slot></slot>`;
    shadowRoots.push(root);
  },
  frame: () => queryAll('iframe').length < 2 && new Promise(resolve => {
    const frame = Object.assign(document.createElement('iframe'), { srcdoc: pickFragment(), onload: resolve });
    document.getElementById('arena').append(frame);
  }),
  modal: () => { const dialog = document.querySelector('dialog'); dialog.open ? dialog.close() : random() < 0.4 && dialog.showModal(); },
};

globalThis.change = async () => {
  // With a uniform choice, the page would end up nearly empty or behind the modal, where changes have no effect.
  const isSparse = queryAll('*').filter(element => element.checkVisibility() && !element.closest('[inert],[aria-hidden]')).length < 60;
  const name = document.querySelector('dialog').open && random() < 0.2 ? 'modal'
    : isSparse && random() < 0.5 ? 'refill' : pick(Object.keys(CHANGES));
  await CHANGES[name]();
  if (random() < 0.2) await new Promise(requestAnimationFrame);
  return name;
};

for (let count = 0; count < 15; count++) CHANGES.add();
