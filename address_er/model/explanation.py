"""Two addresses side by side, part by part, with the parts that decided their verdict."""

from dataclasses import dataclass

from address_er.model.matcher import Matcher, Verdict, as_text
from address_er.policy import FOR_A_MATCH, LEVEL_REASONS, REASONS, ROLES
from address_er.text.splitting import chunks

# The order in which an envelope has them.
_ORDER = "ouhndstbprz"
_AGREEMENTS = (*FOR_A_MATCH, "same_street", "same_town", "same_postcode")
_AGREEMENTS += ("same_street_and_postcode", "same_corner", "too_vague")


@dataclass(frozen=True)
class Part:
    role: str
    first: str
    second: str
    decisive: bool


def explain(matcher: Matcher, first: str, second: str) -> tuple[Verdict, list[Part]]:
    """The verdict, and the parts as the network reads them: none if its reason is about no part."""
    tokens, found = matcher.reader.read(as_text([first]), as_text([second]))
    groups = list(found)
    verdict = matcher.verdict(tokens, groups)
    deciding = (REASONS | LEVEL_REASONS).get(verdict.reason)
    if deciding is None:
        return verdict, []
    (group,) = groups
    likeliest = matcher.runtime.cpu.network(group.features, "roles")[0].argmax(axis=2)

    words: list[dict[str, list[str]]] = []
    meanings: list[dict[str, list[int]]] = []
    for address, at, roles in zip((first, second), group.tokens[0], likeliest, strict=True):
        words.append({role: [] for role in ROLES})
        meanings.append({role: [] for role in ROLES})
        role_of_chunk: dict[int, str] = {}
        for token, index in zip(at[at >= 0], roles, strict=False):
            role = role_of_chunk.setdefault(tokens.chunk[token], list(ROLES)[index])
            meanings[-1][role].append(tokens.key[token])
        role = "o"
        for number, chunk in enumerate(chunks(address)):
            # The Box of PO Box is no token of its own, and goes with the word before it.
            role = role_of_chunk.get(number, role)
            words[-1][role].append(chunk[0])

    differing = [role for role in deciding if meanings[0][role] != meanings[1][role]]
    marked = deciding if verdict.reason in _AGREEMENTS or not differing else differing
    return verdict, [
        Part(ROLES[role], " ".join(words[0][role]), " ".join(words[1][role]), role in marked)
        for role in _ORDER
        if words[0][role] or words[1][role]
    ]
