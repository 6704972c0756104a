const COLUMNS = ['order', 'date', 'product', 'total'];
const $ = selector => document.querySelector(selector);

const orders = await (await fetch('orders.json')).json();
let shown = [];

function show(rows) {
  shown = rows;
  $('#count').textContent = `${rows.length} ${rows.length === 1 ? 'order' : 'orders'}`;
  $('#export').disabled = rows.length === 0;
  $('tbody').replaceChildren();
  for (const row of rows) {
    const line = $('tbody').insertRow();
    for (const column of COLUMNS) line.insertCell().textContent = row[column];
    line.cells[2].className = 'wide-only';
  }
}

$('#filters').addEventListener('submit', event => {
  event.preventDefault();
  const { from, to } = Object.fromEntries(new FormData(event.target));
  const isBackwards = from && to && from > to;
  $('#problem').textContent = isBackwards ? 'From must not be after To.' : '';
  if (!isBackwards) show(orders.filter(({ date }) => date >= from && (!to || date <= to)));
});

$('#export').addEventListener('click', () => {
  const lines = [COLUMNS, ...shown.map(row => COLUMNS.map(column => row[column]))];
  const file = new Blob(lines.map(line => `${line.join(',')}\r\n`), { type: 'text/csv' });
  Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: 'orders.csv' }).click();
});

$('#toggle').addEventListener('click', ({ target }) => {
  target.ariaExpanded = $('#filters').classList.toggle('open');
});

show(orders);
