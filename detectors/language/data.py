"""Closed-class words of each language, lower-case and folded (е for ё, եւ for և)."""

LANGUAGES = ("ru", "en", "hy", "es", "fr", "de")
UNDETERMINED = "und"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS: dict[str, frozenset[str]] = {
    "ru": _words("""
        а без более бы был была были было быть будет будут в вам вас ваш ведь весь во вот все всего всех всей всем вся
        всю вы где да даже для до его ее ей ему если есть еще же за здесь и из или им ими их к как какой когда ко кто
        который которая которое которые которого которой котором которому которую которых которым которыми ли либо
        лишь между меня мне мной мой моя мои мы на над нам нами нас наш наша наше наши нашей нашего наших не него нее
        ней нем нему нет ни ним ними них но ну о об однако он она они оно от очень перед по под после потому поэтому
        при про с сам сама сами свой своя свое свои своего своей своем своему свою своих своим своими себе себя со
        собой та так такая также такие таким таких такого такое такой там те тебе тебя тем тех то тогда того тоже той
        только том тому тот ту тут ты у уже хотя чего чем через что чтобы эта эти этим этих это этого этой этом этому
        этот эту я является являются может могут можно
    """),
    "en": _words("""
        a about after all also although am an and any are as at be because been before being between both but by can
        could d did do does doing during each either for from had has have having he her here hers herself him himself
        his how however i if in into is it its itself just ll m may me might more most must my myself neither no nor
        not of off on only onto or other our ours out over re s shall she should so some such t than that the their
        theirs them themselves then there therefore these they this those though through thus to too under until up
        upon us ve very was we were what when where whether which while who whom whose why will with within would you
        your yours don didn doesn isn wasn aren
    """),
    "hy": _words("""
        այդ այլ այն այս այնպես այսպես անց առ ավելի արդեն բայց բոլոր դա դեռ դեպի դու դուք դրա դրանք դրանց ես եմ են
        ենք եք է էի էին էիր էինք էլ էր եւ եթե երբ ըստ թե ի իմ ին ինձ ինչ ինչպես ինքը իսկ իր իրեն իրենց լինել լինի կա
        կամ կան կարող կողմից համար հետ հետո մասին մեզ մենք մեր մեջ մի միայն մինչեւ միջեւ մոտ նա նաեւ նրա նրան նրանք
        նրանց շատ ոչ ով ովքեր որ որը որի որն որոնք որոնց որպես որտեղ որպեսզի ու չեն չեմ չէ չէր չի պետք սա սակայն վրա
        տակ քան քանի քո ձեր ը ն ից ում ների եղել
    """),
    "es": _words("""
        a al algo algunos algunas ante antes aquí así aunque cada como cómo con contra cual cuales cuando de del desde
        después donde durante e el él ella ellas ello ellos en entre era eran es esa esas ese eso esos esta está
        estaba estaban están estar estas este esto estos fue fueron ha había habían haber han has hasta hay he hemos la
        las le les lo los más me mi mí mientras mis muy ni no nos nosotros nuestra nuestro nuestros o otra otras otro
        otros para pero por porque puede pueden que qué quien quienes se sea según ser será sería si sí sido sin sino
        sobre solo son su sus también tan tanto te todo toda todas todos tras tu u un una unas uno unos y ya yo
    """),
    "fr": _words("""
        a à afin ai ainsi alors après au aussi autre autres aux avaient avait avant avec avez avoir avons c ça car ce
        cela celle celles celui ces cet cette ceux chez comme contre d dans de depuis des donc dont du elle elles en
        entre est et étaient était été être eu eux il ils j je jusqu l la le les leur leurs lors lorsque lui m ma mais
        me même mes moi mon n ne ni nos notre nous on ont ou où par parce pas pendant peut peuvent plus pour qu quand
        que qui s sa sans se selon sera serait ses si soit son sont sous suis sur t te tous tout toute toutes très tu un
        une vers vos votre vous y
    """),
    "de": _words("""
        aber alle allen aller als also am an andere anderen auch auf aus bei beim bin bis da dabei dadurch daher damit
        dann das dass daß dazu dem den denen denn der deren des dessen die dies diese diesem diesen dieser dieses doch
        dort du durch ein eine einem einen einer eines er es für gegen habe haben hat hatte hatten hätte hier ich ihm
        ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist jedoch kann kein keine können konnte man mehr mein meine mich
        mir mit muss nach nicht noch nun nur ob oder ohne schon sehr sei sein seine seinem seinen seiner seit sich sie
        sind so soll sondern sowie über um und uns unser unsere unter vom von vor während war waren was weil welche wenn
        werde werden wie wir wird wo worden wurde wurden würde zu zum zur zwischen
    """),
}

# Frequent words of nearby languages, so that a text in one of them is not taken for one of ours.
FOREIGN_WORDS: dict[str, frozenset[str]] = {
    "it": _words("""
        il di che è per non sono della delle dei degli nel nella gli anche più questo questa alla dal dalla una un la
        le in con del si e a da al lo come ha ma essere stato tra
    """),
    "pt": _words("""
        não uma um os do da dos das em com é são ao à na nas pelo pela foi mais também seu sua muito de que e o a para
        por se no as como ou mas está entre
    """),
    "nl": _words("het een van dat niet zijn voor op met ook wordt aan te deze naar bij uit de en in is die er als om"),
    "pl": _words("w z się na nie jest że oraz przez dla od jak są po ale czy tego który które i do to o a"),
    "cs": _words("v je se na že jsou pro ve které který jako také nebo byl při od po ale za a to s z o do"),
    "sv": _words("och att det som är på för av med till inte har ett om og er ikke af til en i den de"),
    "tr": _words("ve bir bu için ile olarak çok daha gibi olan ancak kadar sonra her değil da de en"),
    "bg": _words("се са е че това като ще към един една във със които който която този тази и на в за от да с не по"),
}

# Words after which a full stop does not end the sentence, even before a capital letter or a number.
ABBREVIATIONS = _words("""
    mr mrs ms dr prof st sen rep gov gen col lt sgt capt rev hon vs fig figs eq eqs sec vol pp cf approx dept mt
    sr sra srta dra ud uds ee pág págs núm mme mlle mm éd chap env bzw vgl ca nr abb tab hrsg bd kap sog ggf evtl inkl
    см рис табл стр ул им проф акад доц напр ср гл пп св ст тов ред изд вып англ лат нем франц греч оз пос
    պրն տկն պրոֆ նկ աղ
""")
# These also end sentences as ordinary words, so they count only before a number.
ABBREVIATIONS_BEFORE_NUMBERS = _words("no nos art al jan feb mar apr aug sep sept oct nov dec ch ref ок")
GERMAN_MONTHS = _words("januar februar märz april mai juni juli august september oktober november dezember jahrhundert")
