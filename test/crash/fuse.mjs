// Loaded into `goal` ahead of its own code. Kills it once it has printed a chosen event, at once or a little later.
// From inside, the kill can land in a gap between two steps that is too short to hit from another process.

const { events, skip, delayMs } = JSON.parse(process.env.CRASH_FUSE);
delete process.env.CRASH_FUSE;
delete process.env.NODE_OPTIONS;

const die = () => process.kill(process.pid, "SIGKILL");
const write = process.stdout.write.bind(process.stdout);
let seen = 0;

process.stdout.write = (line, ...rest) => {
  const written = write(line, ...rest);
  const { type } = JSON.parse(line);
  if (events.includes(type) && seen++ === skip) {
    process.stderr.write(`fuse: ${type}\n`);
    if (delayMs === 0) die();
    else setTimeout(die, delayMs).unref();
  }
  return written;
};
