/** Web Locks and a broadcast channel in memory, for the tabs of one browser profile. Messages wait for `delay`. */
export function tabLinks(delay) {
  /** Held and waiting, in the order of asking. */
  let requests = [];
  const listeners = new Map();
  let travelling = 0;

  function grant() {
    for (const [index, request] of requests.entries()) {
      const blocks = ({ name, mode }) => name === request.name && [mode, request.mode].includes("exclusive");
      if (request.held || requests.slice(0, index).some(blocks)) continue;
      request.held = true;
      void Promise.resolve()
        .then(request.work)
        .then(() => release((each) => each === request))
        .then(request.done);
    }
  }
  function release(which) {
    requests = requests.filter((each) => !which(each));
    grant();
  }

  return {
    of: (tab) => ({
      locks: {
        request: (name, { mode }, work) =>
          new Promise((done) => {
            if (!tab.closed) requests.push({ tab, name, mode, work, done });
            grant();
          }),
        query: async () => ({ held: requests.filter(({ held }) => held) }),
      },
      channel: {
        addEventListener: (_, listener) => listeners.set(tab, listener),
        postMessage() {
          for (const [other, listener] of listeners) {
            if (other === tab) continue;
            travelling++;
            void delay().then(() => (travelling--, listener()));
          }
        },
      },
    }),
    close(tab) {
      listeners.delete(tab);
      release((each) => each.tab === tab);
    },
    quiet: () => travelling === 0 && !requests.some(({ name }) => name === "dcca-lab-storage"),
  };
}
