// Run by a recorded Node program as it starts: what it sends to an SDK's own address goes through the proxy.
const detours = Object.entries(JSON.parse(process.env.QUALITYGATE_DETOURS || "{}"));
const send = globalThis.fetch;

if (send) {
  globalThis.fetch = async function fetch(input, options) {
    const url = String(input?.url ?? input);
    const detour = detours.find(([address]) => url.startsWith(`${address}/`));
    if (!detour) return send(input, options);
    const proxied = detour[1] + url.slice(detour[0].length);
    return send(input instanceof Request ? new Request(proxied, input) : proxied, options);
  };
}
