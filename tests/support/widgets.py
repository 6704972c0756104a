"""Widgets that behave as those of common libraries do."""

# Like Monaco: it indents what is typed, draws only its last lines, in no order, and hides them from the tree.
CODE_EDITOR = """<div style="position:relative;height:80px;font:16px/20px monospace">
<textarea id=keys aria-label=Code style="position:absolute;opacity:0;width:1px;height:1px"></textarea>
<div id=pane aria-hidden=true style="position:relative;height:80px;cursor:text;white-space:pre"
  onclick="keys.focus()"></div></div><script>
let code = 'old words\\nmore old', isSelected = false;
function draw() {
  const lines = code.split('\\n').slice(-4).map((text, row) => Object.assign(document.createElement('div'),
    { textContent: text, style: `position:absolute;top:${20 * row}px` }));
  pane.replaceChildren(...lines.reverse());
}
function enter(event, text) {
  event.preventDefault();
  code = (isSelected ? '' : code) + text;
  isSelected = false;
  draw();
}
keys.onkeydown = event => {
  if (event.key == 'a' && (event.ctrlKey || event.metaKey)) isSelected = true;
  else if (event.key == 'Delete') enter(event, '');
};
keys.onbeforeinput = event => enter(event, event.data.replaceAll('\\n', '\\n  '));
keys.onpaste = event => enter(event, event.clipboardData.getData('text/plain'));
draw();
</script>"""

# Each opens its list a moment later at the end of the page. What is typed only filters, and a choice goes to `log`.
COMBOBOXES = """<div role=listbox aria-label=Other><div role=option onclick="log.push('wrong')">Large</div></div>
<div role=combobox aria-label=Size tabindex=0 aria-controls=list data-options=Small,Large,Larger>Choose</div>
<input role=combobox aria-label=City data-options=Rome,Roma,Oslo onblur="value = ''">
<input role=combobox aria-label=Tags readonly data-options=Red,Blue data-several=1><script>
const tags = new Set(['Red']);
function openList(box) {
  window.list?.remove();
  const opened = Object.assign(document.createElement('div'), { id: 'list', role: 'listbox' });
  for (const text of box.dataset.options.split(',').filter(text => text.startsWith(box.value ?? ''))) {
    const option = Object.assign(document.createElement('div'), { role: 'option', textContent: text });
    option.ariaSelected = tags.has(text);
    option.onclick = () => {
      if (box.dataset.several) option.ariaSelected = !tags.delete(text) && !!tags.add(text);
      else { log.push(text); opened.remove(); }
    };
    opened.append(option);
  }
  document.body.append(opened);
}
for (const box of document.querySelectorAll('[role=combobox]')) {
  box.onclick = box.oninput = () => setTimeout(openList, 60, box);
}
</script>"""
