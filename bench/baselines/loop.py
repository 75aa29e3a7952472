"""Parses every log line, as AgentCanvas does for each report."""

import glob
import json
import sys

tokens = 0
for path in glob.glob(sys.argv[1] + "/*/episodes/*/log.jsonl"):
    with open(path, "rb") as log:
        for line in log:
            for entry in json.loads(line)["inner_log"]:
                if entry["key"] == "usage":
                    tokens += entry["value"]["total_tokens"]
print(tokens)
