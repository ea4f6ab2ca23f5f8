"""The two workflows for GitHub Actions, each with the wheel that it installs."""

from pathlib import Path

from bayesdrill.basics.files import write_whole
from bayesdrill.exports.wheel import own_wheel
from bayesdrill.render.scaffolds import scaffold_files

STUDENT_TEMPLATE = "student-template"


def write_workflows(folder: Path) -> list[tuple[Path, str]]:
    """Each file, and what was done. A workflow may have been edited, so it is kept; wheels are renewed."""
    name, wheel = own_wheel()
    done = []
    for scaffold, home in (
        ("ci-instructor", folder / ".github"),
        ("ci-student", folder / STUDENT_TEMPLATE / ".github"),
    ):
        for place, text in scaffold_files(scaffold, "en").items():
            path = home / "workflows" / place
            done.append((path, "Kept" if path.exists() else "Wrote"))
            if not path.exists():
                write_whole(path, text)
        write_whole(home / name, wheel)
        done.append((home / name, "Wrote"))
        for older in set(home.glob("bayesdrill-*.whl")) - {home / name}:
            older.unlink()
    write_whole(folder / "submissions" / ".gitkeep", "")
    return done
