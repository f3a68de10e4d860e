"""`fcl_grammar.py STANDARD DIALECT`: the grammar of IEC 61131-7 must accept the first file only."""

import sys
from pathlib import Path

from lark import Lark, UnexpectedInput

# The standard's productions, less OPTIONS and the declarations other than REAL.
GRAMMAR = r"""
start: "FUNCTION_BLOCK"i NAME variables* fuzzify* defuzzify* rules* "END_FUNCTION_BLOCK"i
variables: ("VAR_INPUT"i | "VAR_OUTPUT"i) (NAME ":" "REAL"i ";")+ "END_VAR"i
fuzzify: "FUZZIFY"i NAME term* "END_FUZZIFY"i
defuzzify: "DEFUZZIFY"i NAME term* method default range? "END_DEFUZZIFY"i
term: "TERM"i NAME ":=" (NUMBER | ("(" NUMBER "," NUMBER ")")+) ";"
method: "METHOD"i ":" ("COG"i | "COGS"i | "COA"i | "LM"i | "RM"i) ";"
default: "DEFAULT"i ":=" (NUMBER | "NC"i) ";"
range: "RANGE"i ":=" "(" NUMBER ".." NUMBER ")" ";"
rules: "RULEBLOCK"i NAME operator activation? accumulation rule* "END_RULEBLOCK"i
operator: ("OR"i ":" ("MAX"i | "ASUM"i | "BSUM"i) | "AND"i ":" ("MIN"i | "PROD"i | "BDIF"i)) ";"
activation: "ACT"i ":" ("PROD"i | "MIN"i) ";"
accumulation: "ACCU"i ":" ("MAX"i | "BSUM"i | "NSUM"i) ";"
rule: "RULE"i NUMBER ":" "IF"i condition "THEN"i clause ("," clause)* ("WITH"i NUMBER)? ";"
condition: clause (("AND"i | "OR"i) clause)*
clause: NAME "IS"i "NOT"i? NAME
NAME: /[A-Za-z](_?[A-Za-z0-9])*/
NUMBER: /[+-]?[0-9]+(\.[0-9]+([Ee][+-]?[0-9]+)?)?/
%ignore /\s+/
%ignore /\(\*.*?\*\)/s
"""


def fault(path: str) -> str | None:
    """What the grammar refuses in the file, if anything."""
    try:
        Lark(GRAMMAR, parser="lalr").parse(Path(path).read_text())
    except UnexpectedInput as error:
        return f"{path}: {error}"
    return None


standard, dialect = sys.argv[1:]
sys.exit(fault(standard) or (None if fault(dialect) else "the grammar accepts Gaussians"))
