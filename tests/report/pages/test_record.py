from types import SimpleNamespace

from bandwise.report.pages import record


def test_a_windows_command_is_quoted_for_cmd_and_powershell(monkeypatch):
    monkeypatch.setattr(record, "os", SimpleNamespace(name="nt"))
    words = ["train", r"C:\data\leaves", "R&D", "{sample}_*", "a,b", "my data\\", ""]
    expected = r'bandwise train C:\data\leaves "R&D" "{sample}_*" "a,b" "my data\\" ""'
    assert record.command_line(words) == expected
