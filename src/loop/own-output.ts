import { fstatSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../workspace/paths.ts";
import { artifactMatcher } from "./paths.ts";
import type { Site } from "./site.ts";

/** `nohup` or a redirection can put Goalpost's own output in the workspace, where it would pass for somebody's work. */
export async function excludeOwnOutput(site: Site): Promise<void> {
  const outputs = [1, 2].map((descriptor) => fstatSync(descriptor)).filter((stats) => stats.isFile());
  if (outputs.length === 0) return;
  const { repository, workspace, lane } = site;
  const isArtifact = artifactMatcher(lane);
  const candidates = (await repository?.uncommitted()) ?? (await workspace.list(await workspace.snapshot()));
  const paths = candidates.filter((path) => {
    const file = statOf(join(lane.dir, path));
    return !isArtifact(path) && outputs.some(({ dev, ino }) => dev === file?.dev && ino === file.ino);
  });
  if (paths.length > 0) site.record({ type: "output_found", paths });
}
