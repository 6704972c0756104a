// For an exported test.
export default {
  reporter: 'line',
  expect: { timeout: Number(process.env.TIMEOUT_MS ?? 10_000) },
  use: { launchOptions: { executablePath: process.env.CHROMIUM } },
};
