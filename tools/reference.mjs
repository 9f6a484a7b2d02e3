#!/usr/bin/env node
// Writes docs/reference.md and the TypeScript types of recipes from the schema that the command line prints.
//
//   node tools/reference.mjs [PATH OF THE setwise COMMAND]

import fs from "node:fs";
import { generate } from "./reference/generate.mjs";

for (const [file, text] of generate(process.argv[2] ?? "target/release/setwise")) fs.writeFileSync(file, text);
