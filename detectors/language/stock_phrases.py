"""Formulas that academic writing requires of everyone, lower-case and folded. Braces hold alternatives."""

import re
from collections.abc import Iterator

_PATTERNS = """
{работа|исследование|статья} {выполнена|выполнено|подготовлена|проведено} при {финансовой |частичной финансовой |}поддержке{| рффи| гранта рффи| гранта рнф| российского научного фонда| российского фонда фундаментальных исследований| рффи в рамках научного проекта| министерства науки и высшего образования российской федерации}
{работа|исследование} {выполнена|выполнено} {в рамках государственного задания|за счет гранта российского научного фонда}
{авторы заявляют|автор заявляет} об отсутствии конфликта интересов
актуальность {темы|выбранной темы|данной темы|темы исследования|исследования|данной работы} {обусловлена тем что|обусловлена|заключается в том что|определяется тем что}
{целью|цель} {данной|настоящей|курсовой|дипломной|выпускной квалификационной} работы {является|состоит в том чтобы|заключается в}
для достижения {поставленной|указанной|данной} цели {необходимо решить|были поставлены|были решены|решались|поставлены} следующие задачи
{работа|курсовая работа|дипломная работа|диссертация|выпускная квалификационная работа} состоит из введения {двух|трех|четырех|пяти} глав заключения{| и списка литературы| и списка использованных источников| и списка использованной литературы| списка литературы и приложений| списка использованных источников и приложений}
{теоретическая|практическая} значимость {работы|исследования} {заключается|состоит} в{| том что}
научная новизна {работы|исследования} {заключается|состоит} в{| том что}
{теоретическую|методологическую|теоретическую и методологическую} основу {работы|исследования} {составили|составляют} труды отечественных и зарубежных {ученых|авторов}
{таким образом|на основании вышеизложенного|исходя из вышесказанного|подводя итог вышесказанному|на основании полученных результатов} можно сделать {вывод|вывод о том что|следующие выводы}
i {hereby |}{declare|certify|confirm} that this {thesis|dissertation|essay|assignment|submission|work|report} is {entirely |}my own{| original} work{| and has not been submitted for any other degree| except where otherwise indicated}
submitted in partial {fulfillment|fulfilment} of the requirements for the degree of
the {rest|remainder} of {this|the} {paper|thesis|chapter|report} is {organized|organised|structured} as follows
the {author declares|authors declare} {no|that they have no|that there is no} {conflict of interest|conflicts of interest|competing interests}
{we|i} would like to {thank the anonymous reviewers for their|express my sincere gratitude to my supervisor|thank my supervisor}
the {aim|purpose|goal|objective} of this {paper|study|thesis|essay|work} is to
this {work|research} was {partially |}{supported|funded} {in part |}by
{ich erkläre|ich versichere|hiermit erkläre ich|hiermit versichere ich}{| hiermit| an eides statt} dass ich die vorliegende {arbeit|bachelorarbeit|masterarbeit|hausarbeit} {selbstständig|selbständig|eigenständig}{| verfasst| verfasst und keine anderen als die angegebenen quellen und hilfsmittel benutzt habe| und ohne fremde hilfe verfasst}
{das |}ziel {dieser|der vorliegenden} arbeit ist es
aus gründen der besseren lesbarkeit wird
zusammenfassend lässt sich {sagen|festhalten|feststellen} dass
je déclare sur l honneur que ce {mémoire|travail|rapport} est le fruit d un travail personnel
je tiens à remercier {toutes les personnes qui ont contribué|mon directeur de mémoire|ma directrice de mémoire}
{l objectif|le but} de {ce travail|ce mémoire|cette étude|cet article} est de
declaro que {este|el presente} trabajo es {original|de mi autoría|fruto de mi trabajo personal}
el objetivo {principal |}{de este trabajo|del presente trabajo|de este estudio|de esta investigación} es
{los autores declaran|el autor declara} no tener {ningún |}conflicto de intereses
{աշխատանքը|ատենախոսությունը} {բաղկացած|կազմված} է ներածությունից {երկու|երեք|չորս} {գլխից|գլուխներից}{| եզրակացությունից| եզրակացություններից}{| եւ օգտագործված գրականության ցանկից}
{այդ|նշված} նպատակին հասնելու համար {առաջադրվել|դրվել} են հետեւյալ խնդիրները
{թեմայի|հետազոտության|աշխատանքի} արդիականությունը պայմանավորված է
"""  # noqa: E501


def _expand(pattern: str) -> Iterator[str]:
    if choice := re.search(r"\{(.*?)\}", pattern):
        for option in choice[1].split("|"):
            yield from _expand(pattern[: choice.start()] + option + pattern[choice.end() :])
    else:
        yield pattern


STOCK_PHRASES = [phrase for pattern in _PATTERNS.strip().splitlines() for phrase in _expand(pattern)]
