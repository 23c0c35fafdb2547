"""Passages written for these tests."""
# ruff: noqa: E501

PEAT = {
    "en": [
        "Peat bogs cover only three percent of the land, yet they store more carbon than all the forests together.",
        "When a bog is drained for farming, oxygen reaches the dead moss and bacteria begin to decompose it.",
        "Engineers in Finland now block the old ditches with wooden dams in order to raise the water level again.",
    ],
    "ru": [
        "Торфяные болота занимают лишь три процента суши, однако хранят больше углерода, чем все леса вместе взятые.",
        "Когда болото осушают под сельское хозяйство, кислород проникает к отмершему мху, и бактерии его разлагают.",
        "Инженеры в Финляндии теперь перекрывают старые канавы деревянными плотинами, чтобы снова поднять уровень воды.",
    ],
    "de": [
        "Torfmoore bedecken nur drei Prozent der Landfläche, speichern aber mehr Kohlenstoff als alle Wälder zusammen.",
        "Wird ein Moor für die Landwirtschaft entwässert, erreicht Sauerstoff das tote Moos, und Bakterien zersetzen es.",
        "Ingenieure in Finnland sperren nun die alten Gräben mit Holzdämmen, um den Wasserstand wieder anzuheben.",
    ],
    "fr": [
        "Les tourbières ne couvrent que trois pour cent des terres, mais stockent plus de carbone que toutes les forêts.",
        "Quand une tourbière est drainée pour l'agriculture, l'oxygène atteint la mousse et les bactéries la décomposent.",
        "En Finlande, des ingénieurs bloquent les anciens fossés avec des barrages en bois pour relever le niveau de l'eau.",
    ],
    "es": [
        "Las turberas cubren solo el tres por ciento de la tierra, pero almacenan más carbono que todos los bosques juntos.",
        "Cuando se drena una turbera para la agricultura, el oxígeno llega al musgo muerto y las bacterias lo descomponen.",
        "En Finlandia, los ingenieros bloquean las viejas zanjas con presas de madera para elevar de nuevo el nivel del agua.",
    ],
    "hy": [
        "Տորֆային ճահիճները ծածկում են ցամաքի միայն երեք տոկոսը, սակայն պահում են ավելի շատ ածխածին, քան բոլոր անտառները։",
        "Երբ ճահիճը չորացնում են գյուղատնտեսության համար, թթվածինը հասնում է մեռած մամուռին, և բակտերիաները քայքայում են այն։",
        "Ֆինլանդիայում ինժեներներն այժմ փակում են հին առուները փայտե ամբարտակներով՝ ջրի մակարդակը նորից բարձրացնելու համար։",
    ],
}  # fmt: skip
COPY = " ".join(PEAT["en"])
REWORDED = (
    "Although peat bogs make up just three percent of the land, they hold more carbon than every forest combined. "
    "Once farmers drain a bog, the dead moss is exposed to oxygen and bacteria start decomposing it. "
    "To bring the water level back up, Finnish engineers are closing old ditches with dams made of wood."
)
SAME_SUBJECT = (
    "I first saw a peat bog on a school trip to Finland and was surprised by how springy the ground felt. "
    "Our guide showed us insect-eating sundews, which thrive there since the water is so poor in nitrogen. "
    "Cranberries were ripening on the hummocks, and cranes called from somewhere behind the stunted pines."
)
BEFORE = {
    "en": "My grandmother kept bees behind her cottage, and each August we helped her to carry the heavy frames indoors.",
    "ru": "Моя бабушка держала пчёл за домом, и каждый август мы помогали ей носить тяжёлые рамки на веранду.",
    "de": "Meine Großmutter hielt Bienen hinter dem Haus, und jeden August trugen wir mit ihr die schweren Waben hinein.",
    "fr": "Ma grand-mère élevait des abeilles derrière sa maison, et chaque été nous l'aidions à porter les cadres.",
    "es": "Mi abuela criaba abejas detrás de su casa, y cada agosto la ayudábamos a llevar los pesados panales.",
    "hy": "Տատիկս տան հետևում մեղուներ էր պահում, և ամեն օգոստոսին մենք օգնում էինք նրան տեղափոխել ծանր շրջանակները։",
}  # fmt: skip
AFTER = "Chess clubs in our town meet on Thursdays, although hardly anybody under forty ever turns up to play."
SURROUNDED = f"Wetlands of the north have long been neglected. {COPY} Satellites will show whether this works."
