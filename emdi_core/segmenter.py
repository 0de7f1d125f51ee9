"""jieba, loaded on first use."""

import warnings
from functools import cache
from typing import Any

# Words of the field that jieba's dictionary lacks, splits or takes for names.
FIELD_WORDS = (
    "新冠",
    "疫情",
    "抗疫",
    "防控",
    "复工",
    "复产",
    "封城",
    "方舱",
    "核酸",
    "护目镜",
    "测温",
    "微博",
    "快递",
    "洗手液",
)


@cache
def segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba warns on import under newer Pythons
        import jieba
    tokenizer = jieba.Tokenizer()
    # Built here because initialize() would load a cache file from the shared temporary folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    for word in FIELD_WORDS:
        tokenizer.add_word(word)
    return tokenizer
