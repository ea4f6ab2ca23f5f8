"""A small class, and what it hands in, in the shapes that Moodle, Canvas and Gradescope give."""

import io
import os
import zipfile

from bayesdrill.intake.students import Student

RUN = "3f9a1c2e"
CLASS = [
    Student("007", "João da Silva", "joao@example.edu"),
    Student("008", "Student Eight", "eight@example.edu"),
    Student("ab.cd", "Student Nine"),
]


def answers(student="007", first="1/2", second="0.3", run=RUN):
    header = f"run: {run}\nstudent: {student}\n" if student else ""
    return f"{header}\n# 1a. First?\n# Answer: real\n1a: {first}\n\n# 1b. Second?\n# Answer: real\n1b: {second}\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        path = folder / os.fsdecode(name.encode(errors="surrogateescape"))  # also in an ASCII locale
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def gradescope(*submissions):
    """An export from (submitters as (name, sid), time, files)."""
    index, files = "---\n", {}
    for number, (people, time, sent) in enumerate(submissions, 111):
        index += f"submission_{number}:\n  :submitters:\n"
        index += "".join(f"  - :name: {name}\n    :sid: {sid}\n    :email: ''\n" for name, sid in people)
        index += f"  :created_at: {time}\n"
        files |= {f"assignment_5_export/submission_{number}/{name}": content for name, content in sent.items()}
    return files | {"assignment_5_export/submission_metadata.yml": index}


def worksheet(*rows):
    """Moodle's, from (participant number, name, status, time of the submission)."""
    lines = ['\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (submission)"']
    lines += [
        f'"Participant {number}","{name}","{status} -  - ",,10.00,"{time}"' for number, name, status, time in rows
    ]
    return "\n".join(lines) + "\n"
