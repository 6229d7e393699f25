import processOnSpawn from 'process-on-spawn';

// tap would load itself into every worker and child process, which doubles their time and writes to the checkout.
delete process.env.NODE_OPTIONS;
processOnSpawn.removeAllListeners();
