// For a workspace that nx-ada itself sets up. One that already uses Nx keeps its own settings.

export const NX_SETTINGS = {
  // The daemon would hide the summary of a run from a pipe.
  useDaemonProcess: false,
  analytics: false,
  // Nx would otherwise tell Nx Cloud of a GitHub repository on every run.
  neverConnectToCloud: true,
};

/** The content of `.env`, as nx.json has no key for this. */
export const NX_VARIABLES =
  '# Nx starts a third of a second sooner without a process for each plugin.\nNX_ISOLATE_PLUGINS=false\n';
