import { rmSync, writeFileSync } from "node:fs";
import { bundle } from "./bundle.ts";
import { writeDeclarations } from "./declarations.ts";
import { licencesOf } from "./licences.ts";

rmSync("dist", { recursive: true, force: true });
const [sources] = await Promise.all([bundle("dist"), writeDeclarations("dist")]);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(sources));
