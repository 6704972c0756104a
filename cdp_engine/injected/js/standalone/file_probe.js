// Reads files through a detached input, for page/file_access.py.

export function createFileInput() {
  const input = document.createElementNS('http://www.w3.org/1999/xhtml', 'input');
  return Object.assign(input, { type: 'file', multiple: true });
}

// `sample` is a file's first `sampleSize` bytes, or null if it cannot be read.
export function describeFiles(input, sampleSize) {
  return Promise.all([...input.files].map(async file => ({
    size: file.size,
    mtime: file.lastModified,
    sample: await file.slice(0, sampleSize).arrayBuffer().then(bytes => [...new Uint8Array(bytes)], () => null),
  })));
}
