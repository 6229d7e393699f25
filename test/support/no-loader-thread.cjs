// tap starts a loader thread in each test process, to note which modules it imports. That doubles the time that a
// file takes to start, and only `tap --changed` has a use for the notes.
require('node:module').register = () => {};
