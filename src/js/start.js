// Runs the page, and then makes it work offline.
import { fetchWasm } from "./download.js";
import "./focus.js";
import { keepOffline } from "./offline.js";
import "./pinch.js";
import run from "./web.js";

await run({ module_or_path: fetchWasm() });
keepOffline();
