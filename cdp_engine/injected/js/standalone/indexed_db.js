// Reads and writes an origin's IndexedDB databases, in the format of Playwright's storage state.
//
// A database is {name, version, stores}. In memory its records are {key, value} with real values. In the format, a key
// or value that JSON cannot hold is under keyEncoded or valueEncoded instead.

const OPEN_TIMEOUT_MS = 10_000;
const TYPED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
  ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};
const SPECIAL_VALUES = new Map([
  ['undefined', undefined], ['null', null], ['NaN', NaN], ['Infinity', Infinity], ['-Infinity', -Infinity], ['-0', -0],
]);
const ERROR_TYPES = new Map(
  [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].map(type => [type.name, type]),
);

class UnsupportedValueError extends Error {}
class BlockedError extends Error {}

export async function listDatabases() {
  return (await indexedDB.databases()).map(database => database.name);
}

/**
 * Returns {database, length, omittedRecords}, where `length` is the size of the records as JSON. Throws if that exceeds
 * `maxLength`. A record is omitted whole, because restoring part of one would overwrite the complete record.
 */
export async function exportDatabase(name, maxLength) {
  const omittedRecords = [];
  let length = 0;
  const database = await readDatabase(name, (cursor, store) => {
    let record;
    try {
      record = { ...(store.keyPath === null && encodeField('key', cursor.key)), ...encodeField('value', cursor.value) };
    } catch (error) {
      const type = error instanceof UnsupportedValueError ? error.message : 'a value that is too large or too deep';
      omittedRecords.push({ store: store.name, key: String(cursor.key), type });
      return [];
    }
    length += JSON.stringify(record).length;
    if (length > maxLength) throw new Error('it does not fit in the size limit of a storage state');
    return [record];
  });
  return { database, length, omittedRecords };
}

/** Replaces any database of that name. Returns false if another page's connection blocked it. */
export function importDatabase(database) {
  return writeDatabase(decodeDatabase(database));
}

/** Copies by structured clone, so that values with no encoding survive. Returns false if it was blocked. */
export async function copyDatabase(sourceName, targetName) {
  const database = await readDatabase(sourceName, (cursor, store) => [
    { key: store.keyPath === null ? cursor.key : undefined, value: cursor.value },
  ]);
  return writeDatabase({ ...database, name: targetName });
}

/** Puts the records into the existing database. Returns "merged", or, if its schema differs, "empty" or "conflict". */
export async function mergeDatabase(database) {
  const { name, version, stores } = decodeDatabase(database);
  const connection = await openExistingDatabase(name);
  try {
    const storeNames = [...connection.objectStoreNames];
    if (!storeNames.length) return 'empty';
    const transaction = connection.transaction(storeNames, 'readwrite');
    const hasStore = store => storeNames.includes(store.name) &&
      JSON.stringify(transaction.objectStore(store.name).keyPath) === JSON.stringify(getKeyPath(store));
    if (connection.version !== version || !stores.every(hasStore)) {
      const counts = await Promise.all(storeNames.map(store => waitForRequest(transaction.objectStore(store).count())));
      return counts.some(Boolean) ? 'conflict' : 'empty';
    }
    await runTransaction(transaction, () => {
      for (const store of stores)
        for (const { key, value } of store.records) transaction.objectStore(store.name).put(value, key);
    });
    return 'merged';
  } finally {
    connection.close();
  }
}

function waitForRequest(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function runTransaction(transaction, addRequests) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new BlockedError('its transaction was aborted'));
    try {
      addRequests();
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

function openExistingDatabase(name) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(name);
    const timer = setTimeout(() => {
      request.onsuccess = () => request.result.close();
      reject(new Error(`a page's pending upgrade kept it from opening for ${OPEN_TIMEOUT_MS / 1000} s`));
    }, OPEN_TIMEOUT_MS);
    request.onupgradeneeded = () => request.transaction.abort(); // It was deleted meanwhile, and must not be created.
    waitForRequest(request).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** `toRecords(cursor, objectStore)` returns the records to keep for one cursor position. */
async function readDatabase(name, toRecords) {
  const connection = await openExistingDatabase(name);
  try {
    const storeNames = [...connection.objectStoreNames];
    const transaction = storeNames.length ? connection.transaction(storeNames) : null;
    const stores = await Promise.all(storeNames.map(store => readStore(transaction.objectStore(store), toRecords)));
    return { name, version: connection.version, stores };
  } finally {
    connection.close();
  }
}

function readStore(store, toRecords) {
  const indexes = [...store.indexNames].map(name => {
    const { keyPath, multiEntry, unique } = store.index(name);
    return { name, ...encodeKeyPath(keyPath), multiEntry, unique };
  });
  const { name, autoIncrement, keyPath } = store;
  const records = [];
  return new Promise((resolve, reject) => {
    const request = store.openCursor();
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const cursor = request.result;
      if (!cursor) return resolve({ name, records, indexes, autoIncrement, ...encodeKeyPath(keyPath) });
      try {
        records.push(...toRecords(cursor, store));
        cursor.continue();
      } catch (error) {
        reject(error);
      }
    };
  });
}

async function writeDatabase({ name, version, stores }) {
  try {
    await new Promise((resolve, reject) => {
      // Queued back to back, so that a page which reopens the database cannot create it in between.
      const deletion = indexedDB.deleteDatabase(name);
      const request = indexedDB.open(name, version);
      let isUpgraded = false;
      deletion.onblocked = deletion.onerror = request.onerror = () => {
        if (isUpgraded) return; // The transaction reports the cause.
        request.onupgradeneeded = () => request.transaction.abort();
        reject(new BlockedError());
      };
      request.onupgradeneeded = () => {
        isUpgraded = true;
        const createStores = () => stores.forEach(store => createStore(request.result, store));
        runTransaction(request.transaction, createStores).then(resolve, reject);
      };
      request.onsuccess = () => {
        request.result.close();
        if (!isUpgraded) reject(new BlockedError());
      };
    });
    return true;
  } catch (error) {
    if (error instanceof BlockedError) return false;
    throw error;
  }
}

function createStore(connection, store) {
  const options = { keyPath: getKeyPath(store), autoIncrement: store.autoIncrement };
  const objectStore = connection.createObjectStore(store.name, options);
  for (const index of store.indexes)
    objectStore.createIndex(index.name, getKeyPath(index), { unique: index.unique, multiEntry: index.multiEntry });
  for (const { key, value } of store.records) objectStore.add(value, key);
}

function getKeyPath(storeOrIndex) {
  return storeOrIndex.keyPathArray ?? storeOrIndex.keyPath ?? null;
}

function encodeKeyPath(keyPath) {
  if (keyPath === null) return {};
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath };
}

function encodeField(field, value) {
  const state = { ids: new Map(), isPlainJson: true };
  const encoded = encodeValue(value, state);
  return state.isPlainJson ? { [field]: value } : { [`${field}Encoded`]: encoded };
}

/** Containers are numbered from 1 in the order of their first visit, and a later visit is {ref: number}. */
function encodeValue(value, state) {
  if (value === null) return { v: 'null' };
  if (['string', 'boolean'].includes(typeof value) || (Number.isFinite(value) && !Object.is(value, -0))) return value;
  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (state.ids.has(value) || !['Object', 'Array'].includes(type)) state.isPlainJson = false;
  if (state.ids.has(value)) return { ref: state.ids.get(value) };
  if (!['Object', 'Array', 'Map', 'Set'].includes(type)) return encodeLeaf(value, type);
  if (type === 'Array' && Object.keys(value).some(key => !/^(0|[1-9]\d*)$/.test(key)))
    throw new UnsupportedValueError('an Array with named properties');
  state.ids.set(value, state.ids.size + 1);
  const entries = type === 'Object' ? Object.entries(value) : [...value];
  const items = type === 'Object' || type === 'Map' ? entries.flat() : entries;
  return [type[0].toLowerCase(), ...items.map(item => encodeValue(item, state))];
}

function encodeLeaf(value, type) {
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return { v: Object.is(value, -0) ? '-0' : String(value) };
  if (type === 'Date') return { d: value.toJSON() };
  if (type === 'RegExp') return { r: { p: value.source, f: value.flags } };
  if (type === 'ArrayBuffer') return { ab: { b: new Uint8Array(value).toBase64() } };
  if (type === 'Error' && 'cause' in value) throw new UnsupportedValueError('an Error with a cause');
  if (type === 'Error') return { e: { n: value.name, m: value.message, s: value.stack ?? '' } };
  const kind = Object.keys(TYPED_ARRAYS).find(key => value instanceof TYPED_ARRAYS[key]);
  if (!kind) throw new UnsupportedValueError(`a ${type} object`);
  return { ta: { b: new Uint8Array(value.buffer, value.byteOffset, value.byteLength).toBase64(), k: kind } };
}

function decodeDatabase(database) {
  const decodeRecord = record => ({ key: decodeField(record, 'key'), value: decodeField(record, 'value') });
  const stores = database.stores.map(store => ({ ...store, records: store.records.map(decodeRecord) }));
  return { ...database, stores };
}

function decodeField(record, field) {
  return `${field}Encoded` in record ? decodeValue(record[`${field}Encoded`], []) : record[field];
}

function decodeValue(encoded, containers) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return decodeContainer(encoded[0], encoded.slice(1), containers.length || 1, containers);
  // Earlier versions of Playwright write containers as objects with an explicit id.
  if ('a' in encoded) return decodeContainer('a', encoded.a, encoded.id, containers);
  if ('o' in encoded) return decodeContainer('o', encoded.o.flatMap(({ k, v }) => [k, v]), encoded.id, containers);
  if (Number.isInteger(encoded.ref) && containers[encoded.ref]) return containers[encoded.ref];
  if (SPECIAL_VALUES.has(encoded.v)) return SPECIAL_VALUES.get(encoded.v);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if ('d' in encoded) return new Date(encoded.d ?? NaN);
  if ('r' in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ('ab' in encoded) return Uint8Array.fromBase64(encoded.ab.b).buffer;
  if (Object.hasOwn(TYPED_ARRAYS, encoded.ta?.k))
    return new TYPED_ARRAYS[encoded.ta.k](Uint8Array.fromBase64(encoded.ta.b).buffer);
  if ('e' in encoded)
    return Object.assign(new (ERROR_TYPES.get(encoded.e.n) ?? Error)(encoded.e.m), { stack: encoded.e.s });
  throw new Error('a record has a value in an unknown encoding');
}

function decodeContainer(tag, encodedItems, id, containers) {
  const container = new Map([['a', []], ['o', {}], ['m', new Map()], ['s', new Set()]]).get(tag);
  if (!container) throw new Error('a record has a value in an unknown encoding');
  containers[id] = container; // Before its items, which may refer to it.
  const items = encodedItems.map(item => decodeValue(item, containers));
  if (tag === 'a') items.forEach(item => container.push(item));
  else if (tag === 's') items.forEach(item => container.add(item));
  else
    for (let index = 0; index < items.length; index += 2) {
      const [key, value] = items.slice(index, index + 2);
      if (tag === 'm') container.set(key, value);
      // Assignment would treat the key "__proto__" as the prototype.
      else Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
    }
  return container;
}
