import { defineConfig } from "@playwright/test";

import { firefoxOptions, launchOptions } from "./tests/support/programs.js";

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  reporter: "list",
  workers: 1,
  // Only so that a fault ends: no test is about speed.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: { viewport: { width: 1360, height: 860 } },
  projects: [
    { name: "chromium", use: { launchOptions } },
    // This channel drives an ordinary Firefox, through WebDriver BiDi. Playwright stays at 1.64,
    // because later versions send a command that Firefox 153 does not know.
    {
      name: "firefox",
      grep: /@main/,
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefoxOptions },
    },
  ],
});
