// How tests and benchmarks start Chromium. It can look up no name, so it calls nobody.
export const launchOptions = {
  executablePath: process.env.CHROMIUM,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
};
