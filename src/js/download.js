// Fetches the wasm, and shows how much of it has come.

/**
 * A release gives the bar its end, since the length in the header is that of the compressed file.
 * @param {Response} response
 * @param {HTMLProgressElement} bar
 */
async function showProgress(response, bar) {
  if (!bar.hasAttribute("max")) bar.max = Number(response.headers.get("Content-Length"));
  let received = 0;
  await response.body?.pipeTo(new WritableStream({ write: (chunk) => void (bar.value = received += chunk.length) }));
}

/** The response itself is handed on, so that the browser can compile it as it comes and keep the result. */
export async function fetchWasm() {
  const response = await fetch(new URL("web_bg.wasm", import.meta.url));
  // A download that breaks off is reported by whoever compiles it.
  showProgress(response.clone(), /** @type {HTMLProgressElement} */ (document.querySelector("progress"))).catch(() => {});
  return response;
}
