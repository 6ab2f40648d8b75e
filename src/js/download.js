// Fetches the wasm, and shows how much of it has come.

/**
 * A release gives each bar its end, since the length in the header is that of the compressed file.
 * @param {Response} response
 */
async function showProgress(response) {
  let received = 0;
  /** @param {Uint8Array} chunk */
  function write(chunk) {
    received += chunk.length;
    for (const bar of /** @type {NodeListOf<HTMLProgressElement>} */ (document.querySelectorAll(".loading progress"))) {
      if (!bar.hasAttribute("max")) bar.max = Number(response.headers.get("Content-Length"));
      bar.value = received;
    }
  }
  await response.body?.pipeTo(new WritableStream({ write }));
}

/** The response itself is handed on, so that the browser can compile it as it comes and keep the result. */
export async function fetchWasm() {
  const response = await fetch(new URL("web_bg.wasm", import.meta.url));
  // A download that breaks off is reported by whoever compiles it.
  showProgress(response.clone()).catch(() => {});
  return response;
}
