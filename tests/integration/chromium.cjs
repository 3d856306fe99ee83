// Starts Chromium for pages that are files. Left alone, it calls its maker's servers at every start.
const { chromium } = require("playwright-core");

const OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-quic"];

exports.launch = (executablePath) => chromium.launch({ executablePath, args: [...OFFLINE, "--disable-gpu"] });
