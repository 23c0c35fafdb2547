"""The essays were written by a language model. The human prose is Python's language reference, which ships with it."""

import re
from pydoc_data.topics import topics

MACHINE_EN = """\
Urban green spaces play a crucial role in shaping the well-being of modern communities. As cities continue to \
expand, parks and gardens offer residents a vital refuge from the pressures of daily life. These spaces not only \
enhance the aesthetic appeal of neighborhoods but also provide significant environmental, social, and economic \
benefits.

One of the most important advantages of green spaces is their positive impact on public health. Access to nature \
encourages physical activity, reduces stress, and fosters a sense of calm. Furthermore, trees improve air quality \
and mitigate the so-called "heat island" effect - a growing concern in densely populated areas. By investing in \
such infrastructure, local governments can create healthier and more resilient environments for future generations.

In addition, parks serve as essential gathering places that strengthen social cohesion. They bring together \
individuals from diverse backgrounds, promoting mutual understanding and a shared sense of belonging. However, it is \
important to recognize that access to these resources is often unevenly distributed. Addressing this challenge \
requires thoughtful planning, sustained funding, and meaningful community engagement. Ultimately, prioritizing \
green spaces is an investment in a more sustainable, equitable, and vibrant urban future."""

MACHINE_RU = """\
Зелёные зоны играют ключевую роль в формировании комфортной городской среды. По мере роста городов парки и скверы \
становятся важным источником отдыха и восстановления для жителей. Они не только улучшают внешний облик районов, но и \
обеспечивают значительные экологические, социальные и экономические преимущества.

Одним из главных достоинств таких пространств является их положительное влияние на здоровье населения. Доступ к \
природе способствует физической активности, снижает уровень стресса и создаёт ощущение гармонии. Кроме того, \
деревья улучшают качество воздуха и смягчают эффект "теплового острова" - явления, которое особенно заметно в \
плотной застройке. Инвестируя в озеленение, власти создают более устойчивую среду для будущих поколений.

Важно отметить, что парки также способствуют укреплению социальных связей. Они объединяют людей разных возрастов и \
интересов, формируя чувство принадлежности к сообществу. Однако доступ к этим ресурсам часто распределён \
неравномерно, что подчёркивает необходимость комплексного подхода. Решение этой проблемы требует продуманного \
планирования, стабильного финансирования и активного участия самих горожан. Таким образом, развитие зелёных зон \
является важным шагом на пути к созданию устойчивого, справедливого и гармоничного городского пространства."""


def human_paragraphs(words):
    """Plain paragraphs that add up to at least so many words."""
    chosen, total = [], 0
    for block in dict.fromkeys(block for text in topics.values() for block in text.split("\n\n")):
        if re.fullmatch(r"[A-Z][^=|\[\]{}>_]{250,}\.", block):
            chosen.append(" ".join(block.split()))
            total += len(block.split())
            if total >= words:
                return chosen
    raise AssertionError("The language reference has too little prose.")
