// Wraps built-ins in proxies, which keep their names and source text.

// Here and in the other main world modules, built-ins are captured at load, since the page may replace them later.
const { apply } = Reflect;
const { Proxy } = window;

// `handler(callOriginal, args, thisArgument)` replaces the function `owner[name]`, if there is one.
export function wrapFunction(owner, name, handler) {
  if (typeof owner?.[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply: (original, self, args) => handler(() => apply(original, self, args), args, self),
  });
}
