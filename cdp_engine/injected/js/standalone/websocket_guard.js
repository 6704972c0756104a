// Applies the origin policy to a shared worker's WebSockets. It runs before the worker's own script, and captures the
// built-ins that it uses so that the script cannot replace them. Nor can a page, which shares only messages with it.

const BLOCKED_URL = 'wss://blocked.invalid:1/'; // Chromium rejects port 1 with no DNS lookup.

const { apply, construct } = Reflect, { test } = URLPattern.prototype, { slice } = String.prototype, NativeUrl = URL;
const hrefGetter = Object.getOwnPropertyDescriptor(URL.prototype, 'href').get;

// `patterns` are [URL pattern, isBlocked] pairs. The first that matches decides.
export function installWebSocketGuard(patterns) {
  const rules = patterns.map(([pattern, isBlocked]) => ({ pattern: new URLPattern(pattern), isBlocked }));
  for (const name of ['WebSocket', 'WebSocketStream'].filter(name => name in self)) {
    self[name] = self[name].prototype.constructor = new Proxy(self[name], {
      __proto__: null,
      construct(Socket, args, newTarget) {
        let url = apply(hrefGetter, new NativeUrl(args[0], location.href), []);
        if (url[0] === 'h') url = 'ws' + apply(slice, url, [4]);
        let index = 0;
        while (index < rules.length && !apply(test, rules[index].pattern, [url])) index++;
        if (index < rules.length && rules[index].isBlocked) url = BLOCKED_URL;
        return construct(Socket, [url, args[1]], newTarget);
      },
    });
  }
}
