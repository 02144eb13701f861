// Takes the README's picture of the page.

import { chromium } from "@playwright/test";

import { launchOptions, serve, WEB } from "../tests/support/programs.js";

const { address, stop } = await serve();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  await page.goto(address);
  await page.waitForSelector('#result[aria-busy="false"]');
  await page.screenshot({ path: `${WEB}/screenshot.png` });
} finally {
  await browser.close();
  stop();
}
