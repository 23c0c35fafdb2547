"""A paragraph in each fully supported language, checked at start-up to load every model and word table."""

SAMPLES = {
    "en": (
        "Rivers carry sand from the mountains to the sea. Where the current slows, the sand settles and forms new "
        "islands. Farmers value this land because floods renew its soil every spring. A dam upstream holds the sand "
        "back, and the coast then begins to retreat. Engineers has studdied this process for many years."
    ),
    "ru": (
        "Реки несут песок с гор к морю. Там, где течение замедляется, песок оседает и образует новые острова. "
        "Земледельцы ценят эти земли, потому что паводки каждую весну обновляют почву. Плотина выше по течению "
        "задерживает песок, и тогда берег начинает отступать. Инженеры изучает этот процес уже много лет."
    ),
}
