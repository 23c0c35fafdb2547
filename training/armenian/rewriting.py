"""Rules that dress a modern Armenian sentence in another variety's spelling and endings.

The only Classical corpus at hand is non-commercial, so that class is learnt from these rewrites alone. They are not
good Classical Armenian: they only have to put its marks where a character n-gram can see them.
"""

import re
from random import Random

_WORD = re.compile("[ա-և]+")

# The 1922 reform of spelling, read backwards. Western and Classical Armenian both keep the older spelling.
_TRADITIONAL_SPELLING = [
    (re.compile(old), new)
    for old, new in [
        ("և", "եւ"),
        ("ությու", "ութիւ"),
        ("ությա", "ութեա"),
        (r"(?<=[^\Wաեիոօէ])յու", "իւ"),
        (r"(?<=[^\Wաեիոօէւ])յա", "եա"),
        ("(?<=[աեի])վ", "ւ"),
        (r"(?<=[^\Wու])վ(?=[աեիէ])", "ու"),
        (r"(?<=\w\w[աո])\b", "յ"),
        (r"(?<=\w)ե\b", "է"),
        (r"պես\b", "պէս"),
        (r"որեն\b", "օրէն"),
        (r"\bհ(?=ետո|ետև|ետեւ|աջ|այտ|ատուկ|արաբ|արգ|արձ|ույ|ոյս|իշ|աղթ|անձ|անկ|աճախ|աւել|ստակ|ոդ|ունի|ուլի)", "յ"),
        ("ույ", "ոյ"),
        (r"\bմեջ", "մէջ"),
        (r"\bպետք", "պէտք"),
        (r"\bայսոր", "այսօր"),
    ]
]

_WESTERN_WORDS = {
    "նա": "ան", "նրա": "անոր", "նրան": "անոր", "նրանք": "անոնք", "նրանց": "անոնց", "սա": "ասիկա", "դա": "ատիկա",
    "դրա": "ատոր", "այստեղ": "հոս", "այնտեղ": "հոն", "էլ": "ալ", "մի": "մը", "դու": "դուն", "ինձ": "ինծի",
    "քեզ": "քեզի", "մեզ": "մեզի", "ձեզ": "ձեզի", "ինչպես": "ինչպէս", "որտեղ": "ուր", "լինել": "ըլլալ",
    "լինի": "ըլլայ", "կլինի": "պիտի ըլլայ", "անել": "ընել", "ասել": "ըսել", "ասաց": "ըսաւ", "ասում": "կըսէ",
    "ամեն": "ամէն", "մեկ": "մէկ", "դեպի": "դէպի", "դեմ": "դէմ", "գնալ": "երթալ",
}  # fmt: skip
_WESTERN_GRAMMAR = [
    (re.compile(old), new)
    for old, new in [
        (r"\b(\w+)ում (է|են|էր|էին)\b|\b(է|են|էր|էին) (\w+)ում\b", r"կը \1\4\2\3"),
        (r"\b(\w+)ել (է|են|էր|էին)\b|\b(է|են|էր|էին) (\w+)ել\b", r"\1\4ած \2\3"),
        (r"\b(\w+)ելու (է|են)\b", r"պիտի \1\2"),
        (r"(?<=\w\w)վեց\b", "ուեցաւ"),
        (r"(?<=\w\w\w)(?<!եց)ից\b", "էն"),
        (r"ների\b", "ներու"),
        (r"ներին\b", "ներուն"),
        (r"(?<=\w\w\w)ում\b", "ի մէջ"),
    ]
]

# Closed classes and the commonest irregular verbs, as any grammar of Classical Armenian lists them.
_CLASSICAL_WORDS = (
    "եւ եւ եւ եւ եւ եւ ի ի ի ի զի զի ոչ ոչ թէ եթէ եթե ընդ ընդ առ իբրեւ վասն արդ այլ իսկ ապա քանզի որպէս յորժամ "
    "յայնժամ մինչեւ ըստ անդ աստ անտի ահա մի ոք ոմն ինչ զինչ որ որք զոր զորս որոյ որում որոց յորում ամենայն "
    "ամենեքեան նա նորա նմա զնա ցնա նմանէ նոքա նոցա նոսա զնոսա ցնոսա նոցանէ սորա զսա սոցա դորա զդա այսորիկ "
    "այնորիկ այնմիկ զայս զայն այսոքիկ ես իմ իմոյ իմում զիս ցիս յինէն դու քո քում քոյ զքեզ մեք մերոյ զմեզ դուք "
    "ձերոյ զձեզ ձէնջ իւր իւրոյ իւրում իւրեանց է էր իցէ իցեն եղեւ եղիցի լինի լինիցի ասէ ասէ ասեն ասէր ասաց "
    "ետ ետուն եկն եկին եկեալ ետես տեսեալ ել ելեալ արար լուաւ լուեալ եմուտ եդ գոյ բազումք վերայ առաջի զկնի"
).split()
_MODERN_ONLY = frozenset(
    "կը կ կու մը ալ էլ պիտի ան անոր անոնք անոնց ասիկա ատիկա ատոր հոս հոն որ ու մէջ մեջ հետ համար մասին վրայ վրա "
    "շատ բայց այդ իր իրեն իրենց ինչպէս նաեւ որոնք որը նա նրա նրան նրանք նրանց սա դա բոլոր երբ մենք դուն ինծի "
    "մեզի ձեզի քեզի յետոյ հիմա չի չէ չեն չեմ ըլլալ ըլլայ ըսաւ ըսել ընել են է էր էին մի եւ".split()
)
_CLASSICAL_ENDINGS = [
    (re.compile(f"(?<=..)(?:{old})$"), new.split(","))
    for old, new in [
        ("ութիւններ.*", "ութիւնք,ութիւնս,ութեանց,ութեամբք"),
        ("ն?երը|ներն?", "ք,քն,ս,սն"),
        ("ն?եր(?:ու|ի|է|ո).*", "աց,ացն,ոց,ոցն,ից,ովք,աւք"),
        ("ած[ըն]?", "եալ,եալ,եալք,եցաւ,եաց,եցին,եցան"),
        ("ում", "է,էր,էին,եաց,եցաւ,եսցէ,իցէ"),
        ("ել(?:ու|ով|իս)", "ել,եալ,ելոյ,եսցեն,եցէք,իցեն,եսջիք,եսցուք"),
        ("ից|էն", "է,էն,ոյ"),
        ("ին|ի", "ի,ին,ոյ,ոյն,այ"),
        ("ը", "ն,ն,ն,ս,դ,"),
    ]
]


def traditional(sentence: str) -> str:
    for old, new in _TRADITIONAL_SPELLING:
        sentence = old.sub(new, sentence)
    return sentence


def as_western(eastern: str) -> str:
    sentence = _WORD.sub(lambda word: _WESTERN_WORDS.get(word[0], word[0]), eastern.lower())
    for old, new in _WESTERN_GRAMMAR:
        sentence = old.sub(new, sentence)
    return traditional(sentence)


def as_classical(in_traditional_spelling: str, rng: Random) -> str:
    words = []
    for word in _WORD.findall(in_traditional_spelling.lower().replace("և", "եւ")):
        if word in _MODERN_ONLY:
            words.append(rng.choice(_CLASSICAL_WORDS))
            continue
        words.append(_classical_form(word, rng))
        if rng.random() < 0.4:
            words.append(rng.choice(_CLASSICAL_WORDS))
    return " ".join(words)


def _classical_form(word: str, rng: Random) -> str:
    word = word.replace("օ", "աւ")  # The letter օ was added in the Middle Ages.
    for ending, choices in _CLASSICAL_ENDINGS:
        if ending.search(word):
            word = ending.sub(rng.choice(choices), word)
            break
    if rng.random() < 0.12:
        return "զ" + word  # A definite object.
    if word[0] in "աեէիո" and rng.random() < 0.25:
        return "յ" + word  # The preposition ի before a vowel.
    return word
