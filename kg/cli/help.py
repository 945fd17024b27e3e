"""Group the commands of `kg --help` under headings, the everyday ones first."""

from typing import Any

from typer.core import TyperGroup

HEADINGS = {
    "Every day": "import ask show search check check-passage retcon todo serve mcp export",
    "Look things up": "outline recap state timeline changes scene conflicts",
    "Copyedit": "find lines calls numbers style threads",
    "Who knows what": "knows who-knows unknown-to beliefs context",
    "Correct the bible": "first-look add edit remove promote dismiss set rule history undo",
    "Merge duplicates": "scan resolve candidates review approve reject merge unmerge split",
    "Stories and drafts": "stories create books watch diff lapsed reread delete",
    "Upkeep": "backup restore doctor db jobs",
}
_OTHER = "Other commands"
_SUMMARY_CHARACTERS = 110


class GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        groups = {heading: names.split() for heading, names in HEADINGS.items()}
        placed = {name for names in groups.values() for name in names}
        groups[_OTHER] = [name for name in self.commands if name not in placed]
        width = max(map(len, self.commands))
        for heading, names in groups.items():
            rows = [(n.ljust(width), self.commands[n].get_short_help_str(_SUMMARY_CHARACTERS)) for n in names]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
