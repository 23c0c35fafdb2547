"""One essay with every part that a work can have. Run as a module, it remakes saved/ with LibreOffice."""

import subprocess
from pathlib import Path

from benchmarks.sample_files import W, docx, paragraph, run

SAVED = Path(__file__).with_name("saved")
TITLE_PAGE = [
    "Министерство науки и высшего образования",
    "Приморский государственный университет",
    "Кафедра географии",
    "КУРСОВАЯ РАБОТА",
    "Малые реки в большом городе",
    "Выполнил: студент второго курса",
    "Приморск 2024",
]
CONTENTS = ["Содержание", "Введение .......... 2", "Глава 1. Русло и берега .......... 2", "Заключение .......... 3"]
OPENING = (
    "Малые реки редко попадают на городские карты, хотя именно они принимают почти весь дождевой сток. "
    "Когда такую реку убирают в трубу, вода не исчезает, а находит дорогу в подвалы соседних домов [1, с. 14]. "
    "Старожилы говорят: «Река всегда возвращается туда, где она текла раньше». "
    "В этой работе мы проверяем, насколько справедливо это наблюдение для северо-западных районов города."
)
METHOD = (
    "Мы прошли вдоль русла от истока до устья и через каждые сто метров измеряли его ширину и глубину. "
    "Затем результаты сравнили с планом, который землемеры составили ещё до строительства железной дороги. "
    "Оказалось, что за прошедшее время река стала короче почти на треть, а её пойма застроена полностью."
)
QUOTE = (
    "Весной вода поднималась до самых огородов и стояла там неделю или две, после чего земля давала такой "
    "урожай, какого не знали ни в одной из соседних деревень на высоком берегу."
)
ENDING = (
    "Подтопления повторяются в тех самых кварталах, где когда-то проходило старое русло. "
    "Поэтому вернуть реке хотя бы часть поймы будет дешевле, чем каждый год осушать подвалы."
)
SOURCES = [
    "1. Речкин А. Б. Вода в городе. М.: Исток, 2015. 240 с.",
    "2. Бродова В. Г. Старые русла и новые улицы // Вестник краеведения. 2019. № 3. С. 11–19.",
    "3. Ford, J. (2020). Buried streams. Journal of Urban Water, 12(4), 33–47.",
]
SPACED = '<w:spacing w:after="400"/>'
NOTE = "План хранится в городском архиве."
PARTS = [
    *(("title_page", line) for line in TITLE_PAGE),
    *(("contents", line) for line in CONTENTS),
    ("heading", "Введение"),
    ("prose", OPENING),
    ("heading", "Глава 1. Русло и берега"),
    ("prose", METHOD),
    ("block_quote", QUOTE),
    ("heading", "Заключение"),
    ("prose", ENDING),
    ("heading", "Список литературы"),
    *(("bibliography", line) for line in SOURCES),
]


def as_docx():
    """With a footnote, tracked changes, hidden, white and tiny text, and a running header."""
    change = 'w:author="Рецензент" w:date="2024-01-01T00:00:00Z"'
    first, rest = METHOD.split("измеряли ")
    edited = [
        run(first),
        f'<w:del w:id="1" {change}><w:r><w:delText xml:space="preserve">вычеркнутое </w:delText></w:r></w:del>',
        f'<w:ins w:id="2" {change}>{run("измеряли ")}</w:ins>',
        run(rest),
        '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:footnoteReference w:id="2"/></w:r>',
    ]
    first, rest = ENDING.split("кварталах")
    disguised = [
        run(first + "квар"),
        run("спрятано", "<w:vanish/>"),
        run("талах"),
        run(rest),
        run(" белым по белому", '<w:color w:val="FFFFFF"/>'),
        run(" мельче мелкого", '<w:sz w:val="4"/>'),
    ]
    body = ""
    for kind, text in PARTS:
        layout = {
            "heading": '<w:pStyle w:val="1"/>',
            "prose": '<w:ind w:firstLine="709"/><w:jc w:val="both"/>',
            "block_quote": '<w:ind w:left="1200"/>',
            "title_page": '<w:jc w:val="center"/>',
        }.get(kind, "")
        layout += "<w:pageBreakBefore/>" if text in ("Содержание", "Введение", "Заключение") else ""
        body += paragraph(*{METHOD: edited, ENDING: disguised}.get(text, [run(text)]), layout=layout)
    small = '<w:sz w:val="16"/>'
    note = f'<w:footnote w:id="2">{paragraph("<w:r><w:footnoteRef/></w:r>", run(NOTE, small))}</w:footnote>'
    separators = '<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>'
    separators += '<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>'
    return docx(
        body + '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>',
        footnotes=f"<w:footnotes {W}>{separators}{note}</w:footnotes>",
        header=f"<w:hdr {W}>{paragraph(run('Колонтитул работы'), layout=SPACED)}</w:hdr>",
    )


if __name__ == "__main__":
    SAVED.mkdir(exist_ok=True)
    original = SAVED / "essay.docx"
    original.write_bytes(as_docx())
    for extension in ("doc", "odt", "rtf"):
        subprocess.run(["soffice", "--headless", "--convert-to", extension, "--outdir", SAVED, original], check=True)
    original.unlink()
