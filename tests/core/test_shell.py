import pytest

from mazeimg.core.shell import quoted


@pytest.mark.parametrize(
    ("word", "for_cmd", "for_powershell"),
    [
        ("--start", "--start", None),
        (r"C:\mazes\a.png", r"C:\mazes\a.png", None),
        ("r>100", '"r>100"', None),
        ("@2", '"@2"', None),
        ("-1,0", '"-1,0"', None),
        ("#", '"#"', None),
        ("it's a.png", '"it\'s a.png"', None),
        ("my folder\\", '"my folder\\\\"', None),
        ("$a's", '"$a\'s"', "'$a''s'"),
        ("%PATH%", '""^%"PATH"^%""', '"%PATH%"'),
        ('a"&b', '"a""&b"', "'a\"&b'"),
    ],
)
def test_a_word_stays_one_word_in_the_shells_of_windows(word, for_cmd, for_powershell):
    assert quoted(word, shell="cmd") == for_cmd
    assert quoted(word, shell="powershell") == (for_powershell or for_cmd)
