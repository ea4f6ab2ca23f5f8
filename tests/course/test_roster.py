import pytest

from bayesdrill.basics.errors import UserError
from bayesdrill.basics.spreadsheets import xlsx_bytes
from bayesdrill.course.roster import read_roster
from bayesdrill.intake.students import Student


@pytest.fixture
def roster_of(tmp_path):
    def read(content, id_column=None):
        (tmp_path / "roster.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(tmp_path / "roster.csv", id_column).students

    return read


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,João Silva\n",
        "Nome completo;RA\nJoão  Silva;007\nTotal: 1;\n",
        "Estatística II\nProfessor:;Alguém\n\nNº;Matrícula;Aluno\n1;007;João Silva\n;;\n",
        "Nome,Sobrenome,Número de identificação,Grupos\nJoão,Silva,007,A\n",
        "First name,Last name,ID number,Username\nJoão,Silva,007,jsilva\n",
        "Student ID,Student Name,id\n\u200b007\xa0,João Silva,\u200b007\xa0\n",
        "id,name\n---,---\n007,\x1b[32mJoão\tSilva\x1b[0m\n```\n",
        "student,name\n007,João Silva\n",
        xlsx_bytes({"A": [["Turma A"], [], ["Nome", "Nº USP"], ["João Silva", "007"]]}),
    ],
    ids=range(9),
)
def test_rosters_as_they_come(roster_of, content):
    assert roster_of(content) == [Student("007", "João Silva")]


def test_a_list_of_ids_is_enough(roster_of):
    assert roster_of("RA\n007\n12345.0\n") == [Student("007"), Student("12345")]


def test_moodles_participant_number_is_never_the_id(roster_of):
    worksheet = 'Identificador,"Nome completo","Endereço de email",Nota\nParticipante101,"Aluno 01",a@example.edu,\n'
    assert roster_of(worksheet) == [Student("a@example.edu", "Aluno 01", "a@example.edu", "101")]
    with pytest.raises(UserError, match="changes with each assignment"):
        roster_of(worksheet, "Identificador")
    with pytest.raises(UserError, match="changes with each assignment"):
        roster_of("Identifier,Status,Grade\nParticipant 101,,\n")


def test_canvas_gradebook(roster_of):
    gradebook = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lista 1 (9001)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"Silva, João",3143,00123,jsilva,A,\n"Student, Test",9999,,abc,A,\n'
    )
    assert roster_of(gradebook) == [Student("00123", "Silva, João", "", "3143")]
    assert roster_of(gradebook, "sis login id")[0].id == "jsilva"
    assert roster_of(gradebook.replace("00123", ""))[0].id == "3143"


def test_two_possible_id_columns_need_the_option(roster_of):
    with pytest.raises(UserError, match=r"'id' and 'RA' could each be the id.*--id-column"):
        roster_of("id,RA,nome\n1,007,A\n")
    assert roster_of("id,RA,nome\n1,007,A\n", "RA") == [Student("007", "A")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\nab,A\n\nAB,B\n", ":4: duplicate id 'AB': line 2"),
        ("id,name\n1,A\n,B\n", ":3: the id is empty"),
        ("id,name\n", "no students"),
        ("007,A\n008,B\n", "no column holds"),
        ("name,id\nSilva, João,007\n", ":2: this row has 3 cells"),
        ('id,name\n1,"A\n2,B"\n', ":2: a quotation mark"),
        ("id,name\n2.02301E+11,A\n", "rounded by a spreadsheet"),
        ("id,name\n" + "x" * 300 + ",A\n", "over 100 bytes"),
        *[
            (f"id,name\n{bad},A\n", ":2: .* not a safe folder")
            for bad in ("..", "a/b", "a\\b", "CON", "nul.x", "a.", "a:b")
        ],
    ],
)
def test_bad_rosters_are_refused_with_the_line(roster_of, content, message):
    with pytest.raises(UserError, match=message):
        roster_of(content)
