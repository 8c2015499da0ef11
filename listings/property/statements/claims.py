"""Which features and caveats a text affirms, and which it denies."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from listings.property.statements.terms import Term

# True for what is there, and False for what is said not to be.
Claims = dict[str, bool]

# How many terms may stand between a "no" and what it denies: "does not have a balcony".
_REACH = 3
_FROM_SEEKING_TO_A_HOME = 6
_SUBJECTS = ("states", "with_yes", "denies")
_STOPS = frozenset({"end", "but", "other"})


def claims_in(terms: Sequence[Term], *, is_heading: bool = False) -> Claims:
    """`is_heading` is for a title, a label or an item in a list. Any denial outweighs."""
    sections = (*_SUBJECTS, "titles") if is_heading else _SUBJECTS
    claims: Claims = {}
    terms = _with_listed_alternatives(terms)
    for position, term in enumerate(terms):
        if term.meanings and (section := next((s for s in sections if s in term.meanings), None)):
            before = terms[max(position - 2 * _REACH, 0) : position][::-1]
            said = _verdict(section, before, terms[position + 1 : position + 2 * _REACH + 1])
            if said is not None:
                name = term.meanings[section]
                claims[name] = claims.get(name, True) and said
    return claims


def stance_between(before: Sequence[Term], after: Sequence[Term]) -> bool | None:
    """Whether a text affirms any word that stands between these. None if it leaves that open."""
    word = Term("", {"states": ""}, frozenset())
    before = before[-2 * _REACH :]
    terms = _with_listed_alternatives([*before, word, *after[: 2 * _REACH]])
    return _verdict("states", terms[: len(before)][::-1], terms[len(before) + 1 :])


def seeks_a_home(title: Sequence[Term]) -> bool:
    """ "Family seeks house" and "Flat wanted" do. "Flat seeks family" does not."""
    for position, term in enumerate(title):
        if term.roles.isdisjoint(("seeks", "sought")):
            continue
        after = title[position + 1 :][:_FROM_SEEKING_TO_A_HOME]
        before = title[:position][-_REACH:] if "sought" in term.roles else ()
        if any("home" in other.roles for other in (*before, *after)):
            return not any("not_seeking" in other.roles for other in title)
    return False


def _with_listed_alternatives(terms: Sequence[Term]) -> list[Term]:
    """The comma of "no lift, cellar or garden" is an "or" too."""
    listed = list(terms)
    for position in reversed(range(1, len(terms) - 2)):
        if listed[position].text == "," and "or" in listed[position + 2].roles:
            beside = (listed[position - 1], listed[position + 1])
            if all("states" in term.meanings for term in beside):
                listed[position] = listed[position + 2]
    return listed


def _verdict(section: str, before: Sequence[Term], after: Sequence[Term]) -> bool | None:
    """Both lead away from the subject."""
    if section == "denies":
        return False
    if len(after) > 1 and after[0].text == ":":
        answer = after[1]
        if answer.text == "0" or answer.roles & {"no_before", "no_after"}:
            # In "Garden flat - no pets" it is no answer, unless the next label follows.
            if not any(map(_is_subject, after[2:3])) or ":" in [t.text for t in after[3:4]]:
                return False
        elif "yes" in answer.roles:
            return True
    leading, trailing = set(_roles_before(before)), set(_roles_after(after))
    if "no_before" in leading or "no_after" in trailing:
        return False
    if "doubt_before" in leading or "doubt_after" in trailing:
        return None
    return True if section != "with_yes" or "yes" in leading | trailing else None


def _roles_before(terms: Sequence[Term]) -> Iterator[str]:
    """What bears on the subject from its left, also over "a balcony or a"."""
    reach, is_joined = _REACH + 1, False
    for position, term in enumerate(terms):
        if term.roles & _STOPS or term.text == ":" or not reach:
            return
        if "or" in term.roles:
            is_joined = True
        elif "and" in term.roles:
            # "Ohne Lift und Keller" is one denial, and "no agents and a large garden" is not.
            if position or not any(map(_is_subject, terms[1:2])):
                return
            is_joined = True
        elif _is_subject(term):
            if not is_joined:
                return
            reach, is_joined = _REACH + 1, False
        else:
            yield from term.roles
            reach -= 1


def _roles_after(terms: Sequence[Term]) -> Iterator[str]:
    """What bears on it from its right: "is not allowed", or a "not" that ends the clause."""
    clause = list(takewhile(lambda term: not term.roles & _STOPS, terms))
    ends_here = len(clause) == len(terms) < 2 * _REACH or (
        len(clause) < len(terms) and "end" in terms[len(clause)].roles
    )
    for position, term in enumerate(clause[: _REACH + 1]):
        is_joined = position and clause[position - 1].roles & {"or", "and"}
        if _is_subject(term) and not is_joined:
            return
        is_last = position == len(clause) - 1
        if "doubt_before" in term.roles and not is_last and _is_subject(clause[position + 1]):
            return
        yield from term.roles
        if "no_before" in term.roles and is_last and ends_here:
            yield "no_after"


def _is_subject(term: Term) -> bool:
    return any(section in term.meanings for section in _SUBJECTS)
