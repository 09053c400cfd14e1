"""The syntax of queries. Whatever is not an operator, a field or a bracket is text to look for."""

from functools import cache
from typing import get_args

from lark import Lark, ParseTree, Token, UnexpectedToken

from tidings.query.errors import QueryError
from tidings.query.tree import Field

FIELDS = ("title", "after", "before", "dossier", "storyline", *get_args(Field))

# Straight after a field's colon nothing is an operator, so `place:OR` is Oregon.
_GRAMMAR = r"""
start: any?
?any: all (_OR all)*
?all: unary (_AND? unary)*
?unary: (NOT | MINUS) unary -> negation
      | near
?near: atom (NEAR atom)*
?atom: WORD | PHRASE
     | FIELD atom -> scoped
     | OPEN any CLOSE -> group

_OR.2: /(?<!:)OR(?![^\s("])/
_AND.2: /(?<!:)AND(?![^\s("])/
NOT.2: /(?<!:)NOT(?![^\s("])/
NEAR.2: /(?<!:)NEAR(\/[0-9]+)?(?![^\s("])/
MINUS.2: /(?<!:)-(?=[\w("“„«])/
FIELD.2: /(?<!:)(?ai:FIELD_NAMES):(?=[^\s)])/
PHRASE.2: /("([^"\\]|\\.)*"|[“„«][^“”»"]*[”“»"])(~[0-9]*|\*)?/s
WORD: /[^\s()]([^\s()]|\([^\s()]*\))*/
OPEN: "("
CLOSE: ")"
%ignore /\s+/
""".replace("FIELD_NAMES", "|".join(FIELDS))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic")


def syntax_tree(text: str) -> ParseTree:
    try:
        return _parser().parse(text)
    except UnexpectedToken as error:
        raise _explained(text, error.token) from None


def problem_at(token: Token, text: str, problem: str) -> QueryError:
    return QueryError(problem, text, token.start_pos or 0, token.end_pos or len(text))


def _explained(text: str, unexpected: Token) -> QueryError:
    at_end = unexpected.type == "$END"
    before = [
        token
        for token in _parser().lex(text)
        if at_end or (token.start_pos or 0) < (unexpected.start_pos or 0)
    ]
    opened = []
    for token in before:
        if token.type == "OPEN":
            opened.append(token)
        elif token.type == "CLOSE":
            opened.pop()
    quote = "To look for the word itself, put it in quotes."
    if before and before[-1].type in ("_OR", "_AND", "NOT", "NEAR"):
        return problem_at(before[-1], text, f"{before[-1]} needs something after it. {quote}")
    if at_end:
        return problem_at((opened or before)[-1], text, "This bracket is never closed.")
    if unexpected.type != "CLOSE":
        return problem_at(unexpected, text, f"{unexpected} needs something before it. {quote}")
    problem = "These brackets are empty." if opened else "This bracket was never opened."
    return problem_at(unexpected, text, problem)
