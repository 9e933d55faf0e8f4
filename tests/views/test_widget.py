import re
from collections import Counter

import pytest

from cogito_edu.views.widget import STATIC, module

SCRIPTS = sorted(STATIC.parent.rglob("*.js"))


@pytest.mark.parametrize("name", SCRIPTS, ids=lambda path: path.name)
def test_a_module_stands_alone_and_declares_no_name_twice(name):
    source = module(name)
    assert not re.search(r"^import\b", source, re.MULTILINE)
    names = re.findall(r"^(?:export )?(?:async )?(?:function|const|let|class) (\w+)", source, re.M)
    assert [name for name, times in Counter(names).items() if times > 1] == []
