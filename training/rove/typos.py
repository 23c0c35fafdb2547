"""The four slips of a finger: a letter dropped, a neighbouring key added or hit instead, two letters swapped."""

from random import Random

from detectors.language.words import TOKEN

_KEYBOARDS = (("qwertyuiop", "asdfghjkl", "zxcvbnm"), ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"))
_TOUCHING = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))
NEIGHBOURS = {
    key: "".join(
        rows[row + down][column + right]
        for down, right in _TOUCHING
        if 0 <= row + down < len(rows) and 0 <= column + right < len(rows[row + down])
    )
    for rows in _KEYBOARDS
    for row, keys in enumerate(rows)
    for column, key in enumerate(keys)
}


def slips(word: str, at: int) -> list[list[str]]:
    """What a slip on the letter `at` can make of a word, by kind of slip."""
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = NEIGHBOURS.get(letter.lower(), "")
    if not near:
        return []
    kinds = [
        [head + tail] if head + tail else [],
        [head + letter + key + tail for key in near],
        [head + (key.upper() if letter.isupper() else key) + tail for key in near],
        [head + tail[0] + letter + tail[1:]] if tail and tail[0] != letter else [],
    ]
    return [kind for kind in kinds if kind]


def all_typos(word: str) -> list[str]:
    return sorted({typo for at in range(len(word)) for kind in slips(word, at) for typo in kind})


def one_typo(word: str, rng: Random) -> str:
    typed = [at for at, letter in enumerate(word) if letter.lower() in NEIGHBOURS]
    return rng.choice(rng.choice(slips(word, rng.choice(typed)))) if typed else word


def noisy_word(word: str, level: float, rng: Random) -> str:
    """`level` is the chance of a slip on each letter."""
    for at in reversed(range(len(word))):
        if rng.random() < level and (kinds := slips(word, at)):
            word = rng.choice(rng.choice(kinds))
    return word


def noisy_text(text: str, level: float, rng: Random) -> str:
    return TOKEN.sub(lambda word: noisy_word(word[0], level, rng), text)
