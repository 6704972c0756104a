"""Builders of storage states, and page scripts that create and inspect IndexedDB in the engine or in Playwright."""

OPEN = """
const wait = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const open = (name, version, upgrade) => {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => upgrade(request.result);
  return wait(request);
};"""

# Compares types, bytes and object identity, which JSON would lose.
DUMP = f"""async () => {{ {OPEN}
  const describe = (value, seen = []) => {{
    if (Object(value) !== value) return `${{typeof value}} ${{Object.is(value, -0) ? '-0' : escape(value)}}`;
    if (seen.includes(value)) return `ref ${{seen.indexOf(value)}}`;
    seen.push(value);
    const parts = value instanceof ArrayBuffer ? [...new Uint8Array(value)]
      : value instanceof Date ? [value.getTime()]
      : value instanceof Blob ? [value.size, value.type]
      : value instanceof RegExp || value instanceof Error ? [String(value)]
      : value[Symbol.iterator] ? [...value] : Object.entries(value);
    return `${{value.constructor.name}}(${{parts.map(part => describe(part, seen))}})`;
  }};
  const lines = [];
  for (const {{ name }} of await indexedDB.databases()) {{
    const database = await open(name);
    lines.push(`${{name}} version ${{database.version}}`);
    for (const storeName of database.objectStoreNames) {{
      const store = database.transaction(storeName).objectStore(storeName);
      const indexes = [...store.indexNames].map(name => store.index(name))
        .map(index => [index.name, index.keyPath, index.unique, index.multiEntry]);
      lines.push(JSON.stringify([name, storeName, store.keyPath, store.autoIncrement, indexes]));
      const [keys, values] = await Promise.all([wait(store.getAllKeys()), wait(store.getAll())]);
      lines.push(...keys.map((key, index) => `${{storeName}}: ${{describe(key)}} = ${{describe(values[index])}}`));
    }}
    database.close();
  }}
  return lines.sort();
}}"""

CREATE_SAMPLE = f"""async () => {{ {OPEN}
  (await open('empty', 2, () => {{}})).close();
  (await open('app', 7, database => {{
    const users = database.createObjectStore('users', {{ keyPath: 'id', autoIncrement: true }});
    users.createIndex('email', 'contact.email', {{ unique: true }});
    users.createIndex('tags', 'tags', {{ multiEntry: true }});
    users.createIndex('name', ['first', 'last']);
    users.add({{ first: 'Żaneta', last: '"亀"', contact: {{ email: 'z@example.com' }}, tags: ['a', 'b'] }});
    database.createObjectStore('pairs', {{ keyPath: ['a', 'b'] }}).add({{ a: 1, b: new Date(5) }});
    database.createObjectStore('self', {{ keyPath: '' }}).add('own key');
    const values = database.createObjectStore('values');
    const cycle = {{ created: new Date(1e12), list: [] }};
    cycle.list.push(cycle, cycle.list);
    values.add(cycle, 'cycle');
    values.add([10n ** 30n, NaN, -Infinity, undefined, null, -0, /a+/gi, new Error('failed')], ['leaves', 1]);
    values.add([new Uint8Array([1, 255]), new Float64Array([0.5, 2]).subarray(1), new BigInt64Array([-1n])], 0);
    values.add({{ buffer: new Uint8Array([7, 8]).buffer, ref: 1, v: 'null' }}, new Date(0));
    values.add(new Map([[{{ a: 1 }}, new Set([1, 'two'])]]), new Uint8Array([1, 2]).buffer);
    [null, false, 0, '', ['a', 1]].forEach((value, index) => values.add(value, `plain ${{index}}`));
  }})).close();
}}"""


def build_put_script(entries, *, name="auth", version=1, keep_open=False):
    """A script that puts `entries`, a JavaScript object, into the store `items`."""
    return f"""async () => {{ {OPEN}
      const entries = Object.entries({entries});
      const database = await open('{name}', {version}, created => created.createObjectStore('items'));
      const transaction = database.transaction('items', 'readwrite');
      for (const [key, value] of entries) transaction.objectStore('items').put(value, key);
      await new Promise(resolve => transaction.oncomplete = resolve);
      if ({str(keep_open).lower()}) window.connection = database; else database.close();
    }}"""


def build_database(records, *, name="auth", version=1):
    """The same database as `build_put_script` makes, as a storage state holds it."""
    entries = [{"key": key, "value": value} for key, value in records.items()]
    store = {"name": "items", "records": entries, "indexes": [], "autoIncrement": False}
    return {"name": name, "version": version, "stores": [store]}


def build_state(origin, *databases):
    return {"cookies": [], "origins": [{"origin": origin, "localStorage": [], "indexedDB": list(databases)}]}


def build_token_state(site, value):
    """A state with `value` in one cookie and one local storage item."""
    return {
        "cookies": [{"name": "sid", "value": value, "domain": "127.0.0.1", "path": "/"}],
        "origins": [{"origin": site.url, "localStorage": [{"name": "token", "value": value}]}],
    }


async def dump_databases(tab):
    return (await tab.evaluate(DUMP)).value
