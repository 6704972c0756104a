// String helpers.

export const normalizeWhitespace = text => (text ?? '').replace(/\s+/g, ' ').trim();

// Also removes zero-width spaces and soft hyphens, as Playwright does.
export const normalizeText = text => normalizeWhitespace(text?.replace(/[\u200b\u00ad]/g, ''));

export const truncate = (text, maxLength) => (text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text);

export const toWordSet = words => new Set(words.split(' '));

export const findLongest = texts => texts.reduce((a, b) => (b.length > a.length ? b : a), '');
