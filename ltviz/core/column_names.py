"""What a column's name suggests about its role. The values have the first word: see `roles`."""

import re
import unicodedata


def _any_of(names: str, before: str = "") -> str:
    """A regular expression, not yet compiled: that would slow the launch."""
    return f"{before}(?:{'|'.join(names.split())})"


_LAST_WORD = "(?:.* )?"

IDENTIFIER = _any_of(
    r"(?:.*\s)?(?:id|idnum|uid|uuid|phone|telephone|zip|zipcode|postcode|ssn|isbn|matrikelnummer) id\s.* "
    r"(?:user|row|patient|customer|student|subject)id .*(?:编号|序号|学号|工号|編號|序號|番号|번호)"
)
"""Its whole numbers stand for someone or something, even where they repeat."""
COUNTER = _any_of(
    r"(?:.*\s)?(?:no|nr|num|number|nummer|#|no\.) index idx s\sn n° номер row line obs "
    r"observation case serial"
)
"""It numbers the rows if no value repeats."""
ROW_NAMES = _any_of(r"row\s?names? unnamed\s0(?:\s\d)?")
"""What R and pandas call the rows' own numbers."""
TIME = _any_of("t time year yr day week month age step epoch jahr zeit année año ano anno год 年 年份 时间")
CLASS = _any_of(
    "class classes label labels klasse classe clase etiqueta étiquette "
    "класс метка 类别 类 标签 分类 類別 クラス ラベル 클래스 레이블",
    _LAST_WORD,
)
TARGET = _any_of(
    r"target targets outcome response output y(?:\s?(?:train|test|val))? labels? "
    r"ziel cible objetivo цель 目标 结果 target\s.*"
)
SUBJECT = _any_of("species variety cultivar diagnosis survived digit letter status sentiment 品种")
"""What the best-known course tables predict, though they do not put it last."""
GROUP = _any_of("group category")
CATEGORY = _any_of(
    "type group category kind origin region country state city site batch race color colour code sex gender "
    "cluster condition treatment gruppe typ groupe grupo tipo 类型 组别 产地",
    _LAST_WORD,
)
AMOUNT = _any_of(
    r"(?:n|num|number|count)\s.* (?:.*\s)?"
    "(?:size|count|children|rooms|bedrooms|age|years|score|rating|quality|dose)"
)
"""Its small whole numbers count or measure something."""
SPLIT = _any_of(r"(?:is\s?|in\s)?train(?:ing)? split train\s(?:set|test)")
TEST_FLAG = _any_of(r"(?:is\s?|in\s)?test(?:ing)?")
"""A split whose 1 or T marks the test rows."""


def in_words(name: str) -> str:
    """As the patterns here expect it: "PassengerId" and "passenger_id" are both "passenger id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.split(r"[\s_.:/-]+", spaced.lower())).strip()
