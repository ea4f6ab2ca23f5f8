"""Lists of times, as people and LMSs write them."""

from datetime import UTC, datetime

import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.course.grades.classwork import Classwork
from bayesdrill.course.grades.listings import read_times
from bayesdrill.course.storage.opening import open_run
from rounds import Round

EVENING = datetime(2026, 9, 15, 0, 51, tzinfo=UTC)  # 21:51 on the 14th in São Paulo
NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture
def times_of(tmp_path):
    def read(text, zone="America/Sao_Paulo"):
        round_ = Round(tmp_path, ["histogram-cells"], f'time_zone = "{zone}"')
        (tmp_path / "times.csv").write_bytes(text.encode())
        with open_run(round_.run) as run:
            classwork = Classwork.of(run)
            times = {}
            for told in read_times(tmp_path / "times.csv", classwork, (), "", NOW):
                (student,) = classwork.routing.student_of(told.who).students
                if told.time:
                    times[student] = run.assignment.zones.instant(told.time, by_platform=told.by_platform)
        return times

    return read


@pytest.mark.parametrize(
    "time",
    [
        *("2026-09-14 21:51", "2026-09-15T00:51:00Z", "2026-09-14T20:51:00.000-04:00", "2026/09/14 9:51:00 PM GMT-3"),
        *("14/09/2026 21:51", "9/14/2026 9:51 pm", "14.09.2026 21h51", "Sep 14, 2026 at 9:51pm"),
        *(
            "segunda-feira, 14 set. 2026, 21:51",
            "Monday, 14 September 2026, 9:51 PM",
            "14 de setembro de 2026 às 21:51",
        ),
    ],
)
def test_ways_of_writing_a_time(times_of, time):
    assert times_of(f'id,time\n007,"{time}"\n008,\n') == {"007": EVENING}


def test_moodles_worksheet(times_of):
    worksheet = (
        'Identificador,"Nome completo",Nota,"Última modificação (envio)","Última modificação (nota)"\n'
        'Participante8,"Student 007",,"segunda-feira, 14 set. 2026, 21:51",-\nParticipante9,"Student 008",,-,-\n'
    )
    assert times_of(worksheet) == {"007": EVENING}


def test_a_plain_date_settles_the_order_of_the_others(times_of):
    assert times_of("RA;Data;Hora\n007;14/09/2026;21:51\n008;01/10/2026;10:00\n")["008"].month == 10


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("007,01/02/2026 10:00", ":2: .*either number could be the day"),
        ("007,2026-09-14", "no time of day"),
        ("007,2026-02-30 10:00", "day"),
        ("007,2026-09-14 10:00 EST", "'est' after the time"),
        ("007,2026-11-01 01:30", "clocks changed"),
        ("7,2026-09-14 10:00", "nobody on the roster"),
        ("007,2026-09-14 10:00\n007,2026-09-14 11:00", ":3: 007 has two different times"),
    ],
)
def test_doubtful_times_are_refused(times_of, rows, message):
    with pytest.raises(UserError, match=message):
        times_of(f"id,time\n{rows}\n", "America/New_York")
