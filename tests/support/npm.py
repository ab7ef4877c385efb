"""Runs a small script with the packages that tools/npm.sh installs: gltf-validator, ktx-parse and mikktspace."""
import json

from support.heavy import NPM
from support.program import output_of

PRELUDE = """
import fs from "node:fs";
import {createRequire} from "node:module";
const require = createRequire(process.cwd() + "/");
const args = process.argv.slice(1);
"""


def run_node(script, *arguments):
    """The script is a function's body. It has `fs`, `require`, `await` and `args`, and what it returns is JSON."""
    module = f"{PRELUDE}console.log(JSON.stringify(await (async () => {{\n{script}\n}})()));"
    return json.loads(output_of("node", "--input-type=module", "--eval", module, "--", *arguments, cwd=NPM))
