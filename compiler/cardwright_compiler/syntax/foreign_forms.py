"""What people type out of habit from other languages and from rulebooks, and what to write instead."""

import re

_TYPED_PARAMETER = 'Give each parameter a type, as in "(points: number)".'
# A form counts only if it covers the place where the parser stopped.
_FORMS = {
    r"^(def|fn|func|proc|procedure) +\w": 'Write "to" for a procedure, or else "function".',
    r"^(to|function|value|event|table|action) +\w+ *\(([^)]*, *)?\w+ *[,)]": _TYPED_PARAMETER,
    r"^die +\w+ *$": 'Give its faces, as in "die d6: 1..6".',
    r"^ *(elif|elseif|elsif) +.": 'Write "else if".',
    r"\b\d+d\d+": 'Write "2 of d6" for a pool of dice, or add one roll to another for their sum.',
    r"\+\+": 'Write "+= 1".',
    r"&&": 'Write "and".',
    r"\|\|": 'Write "or".',
    r"!(?!=)": 'Write "not".',
    r"//|/\*": 'A comment begins with "#".',
    r"(?<!\w)['‘][^\"]*['’]": "Put a text in double quotes.",
}
_NAMES = {
    "break": "stop",
    "continue": "skip",
    "pass": "nothing",
    "True": "true",
    "False": "false",
    "yes": "true",
    "None": "none",
    "null": "none",
    "self": "this",
    "len": "count",
}
_TYPES = {"bool": "flag", "boolean": "flag", "int": "number", "integer": "number"}


def for_syntax(line: str, column: int) -> str | None:
    for form, hint in _FORMS.items():
        if any(found.start() < column <= found.end() for found in re.finditer(form, line + " ")):
            return hint
    return None


def for_name(name: str, what: str) -> str | None:
    meant = (_TYPES if what == "type" else _NAMES if what == "name" else {}).get(name)
    return meant and f'Write "{meant}".'
