"""Writes the items of a DynamoDB export in Ion as JSON Lines."""

import json
import sys

from amazon.ion import simpleion  # type: ignore[import-untyped]

with open(sys.argv[1], "rb") as items, open(sys.argv[2], "w", encoding="utf-8") as out:
    bare = simpleion.IonPyValueModel.MAY_BE_BARE | simpleion.IonPyValueModel.STRUCT_AS_STD_DICT
    records = simpleion.load(items, single_value=False, parse_eagerly=False, value_model=bare)
    out.writelines(json.dumps(record["Item"], default=int) + "\n" for record in records)
