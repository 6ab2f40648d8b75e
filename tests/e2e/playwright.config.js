import { defineConfig } from "@playwright/test";

import { launchOptions } from "./chromium.js";

// The site is served from a sub-folder, as it would be on a static host.
const port = process.env.E2E_PORT ?? "8139";

export default defineConfig({
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  outputDir: "../../test-results",
  use: {
    baseURL: `http://127.0.0.1:${port}/dist/`,
    viewport: { width: 1440, height: 900 },
    locale: "en-GB",
    // Or each test would download the whole site. offline.spec.js allows them.
    serviceWorkers: "block",
    launchOptions,
  },
  webServer: {
    command: `sirv ../.. --dev --quiet --host 127.0.0.1 --port ${port}`,
    url: `http://127.0.0.1:${port}/dist/`,
  },
});
