"""Prints the report on standard input, one item a line: query.py files|findings KEY..."""

import json
import sys

for item in json.loads(sys.stdin.buffer.read().decode("utf-8"))[sys.argv[1]]:
    print(*(item.get(key, "-") for key in sys.argv[2:]))
