from rhachet_runtime import patch_calls


def calls(*lines):
    patch = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    return [
        (call["tool_name"], *call["tool_input"].values()) for call in patch_calls(patch, "/r/s")
    ]


def test_each_file_of_a_patch_is_one_call():
    assert calls(
        *("*** Add File: c.txt", "+c", "+*** Add File: only text"),
        *("*** Update File: ../a.txt", "*** Move to: /b.txt", "@@ def f", " same", "-two", "+dos"),
        "*** Delete File: d e.txt",
    ) == [
        ("Write", "/r/s/c.txt", "c\n*** Add File: only text\n"),
        ("Edit", "/r/a.txt", "same\ntwo", "same\ndos", False),
        ("Write", "/b.txt", "same\ndos"),
        ("Write", "/r/s/d e.txt", ""),
    ]


def test_space_around_a_header_hides_no_file():
    found = calls("*** Add File: a\r", "+a\r", "  *** Add File:.env  ", "+b")
    assert found == [("Write", "/r/s/a", "a\n"), ("Write", "/r/s/.env", "b\n")]
