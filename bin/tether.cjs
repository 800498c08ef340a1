// `kill -9` of the launcher must end the command that it stands for, or the goal would stay held.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
process.channel?.unref();
