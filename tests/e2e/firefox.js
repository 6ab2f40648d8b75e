// Firefox, through WebDriver. Playwright can drive only a Firefox of its own making.
import { Builder, By, Key, until } from "selenium-webdriver";
import { Options, ServiceBuilder } from "selenium-webdriver/firefox.js";

const PATIENCE = 20_000;

const PREFERENCES = {
  "intl.accept_languages": "en-GB",
  // It can look up no name, so it calls nobody.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
};

export class Firefox {
  #errors = [];

  /** With the geckodriver on PATH. Naming it keeps Selenium from downloading one. */
  static async start() {
    const options = new Options().addArguments("--headless", "--width=1440", "--height=986").enableBidi();
    for (const [name, value] of Object.entries(PREFERENCES)) options.setPreference(name, value);
    const service = new ServiceBuilder("geckodriver");
    const firefox = new Firefox(await new Builder().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(service).build());
    await firefox.driver.script().addJavaScriptErrorHandler((error) => firefox.#errors.push(error.text));
    return firefox;
  }

  constructor(driver) {
    this.driver = driver;
  }

  /** What pages have thrown, or their policy has refused, since it was last asked. */
  takeErrors() {
    return this.#errors.splice(0);
  }

  /** As a user's reload does. WebDriver's own goes past the service worker. */
  async reopen() {
    const address = await this.driver.getCurrentUrl();
    await this.driver.get("about:blank");
    await this.driver.get(address);
  }

  /** Waits for a visible element. */
  async find(xpath) {
    const element = await this.driver.wait(until.elementLocated(By.xpath(xpath)), PATIENCE);
    return this.driver.wait(until.elementIsVisible(element), PATIENCE);
  }

  button(name) {
    return this.find(`//button[normalize-space()="${name}" or @aria-label="${name}"]`);
  }

  async press(...names) {
    for (const name of names) await (await this.button(name)).click();
  }

  async enter(name, text) {
    const box = await this.find(`//input[@aria-label="${name}"] | //label[normalize-space()="${name}"]//input`);
    await box.sendKeys(process.platform === "darwin" ? Key.COMMAND : Key.CONTROL, "a");
    await box.sendKeys(text);
    // Apart, because the page gets no turn to render between the keys of one call.
    await box.sendKeys(Key.ENTER);
  }

  /** Drags from one node's handle to the other node. */
  async link(from, to) {
    const node = (name) => `//*[contains(@class, "node") and contains(@aria-label, " ${name}:")]`;
    const port = await this.driver.findElement(By.xpath(`${node(from)}//*[contains(@class, "port")]`));
    await this.driver.actions().move({ origin: port }).press().move({ origin: await this.find(node(to)) }).release().perform();
  }

  async fast() {
    await (await this.find('//select[@aria-label="Speed"]/option[@value="8"]')).click();
  }

  /** Waits for an element with each label. More may follow a comma. */
  async shows(...labels) {
    for (const label of labels) await this.find(`//*[@aria-label="${label}" or starts-with(@aria-label, "${label},")]`);
  }

  says(text) {
    return this.find(`//main[contains(., "${text}")]`);
  }
}
