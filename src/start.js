// Runs the page, and then makes it work offline.
import "./focus.js";
import { screensFetched } from "./lazy-screen.js";
import { keepOffline } from "./offline.js";
import "./pinch.js";
import run from "./web.js";

await run();

// The rest of the site is fetched only when the first screen has all it needs. By the next task it has asked.
setTimeout(() => screensFetched().then(keepOffline));
