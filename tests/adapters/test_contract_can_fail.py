import re
import subprocess
import sys
from pathlib import Path

import pytest

CAUGHT_BY = {
    "TestFindsertOverwrites": {"test_findsert_keeps_the_stored_hook"},
    "TestAuthorsBySubstring": {"test_an_author_is_matched_whole"},
    "TestAfterStoredAsBefore": {
        "test_before_and_after_are_different_hooks",
        "test_a_hook_reads_back_whole",
    },
    "TestForeignContentDropped": {"test_foreign_content_is_kept"},
    "TestReplacesATest": {"test_no_test_is_replaced_without_a_reason"},
}


@pytest.mark.parametrize("adapter", CAUGHT_BY)
def test_the_contract_catches_a_broken_adapter(adapter):
    target = f"{Path(__file__).with_name('broken_adapters.py')}::{adapter}"
    argv = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", target]
    out = subprocess.run(argv, capture_output=True, text=True).stdout
    assert set(re.findall(rf"FAILED \S+::{adapter}::(\w+)", out)) == CAUGHT_BY[adapter]
