import hashlib
import io
import pickle
import re
import zipfile
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from examples import KLONDIKE
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from solistats.engine import deal
from solistats.engine.batch.deals import choose_deals
from solistats.engine.errors import InputError, notes
from solistats.engine.files import decode
from solistats.engine.formats.deck_strings import write_digits
from solistats.engine.formats.reading import parse_deal
from solistats.engine.formats.tables import list_entries, list_files
from solistats.engine.formats.tables.lists import read_list
from solistats.engine.formats.tables.packed import quick_deck
from solistats.engine.rules.decks import deck_text, seeded_deck

DECK = deck_text(seeded_deck(0))
DIGITS = write_digits(seeded_deck(1))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "deals.csv"

    def read(content, *options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_list(path, *options))

    return read


@pytest.fixture
def noted(monkeypatch):
    said = []
    monkeypatch.setattr(notes, "warning", lambda text, *values: said.append(text % values))
    return said


def parquet(cells, **options):
    pq.write_table(pa.table({"deck": cells}), file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "0\n1\n",
        f"# mine\r\n\r\n{DECK}  # the first\r\n1,\r\n",
        f"seed,deck\n9,{DECK}\n,1\n",
        'My deals\n\nName; Seed\n"a;b";0\n;\nc;1.0\n',
        "\ufeffDEAL\tnote\n0\tx\n1\ty",
        deal("0", variant=KLONDIKE, format="pysol") + "\n1",
        f"{DECK.lower()}\r{DIGITS}\r",
        "id,seed\n#1,0\n# a comment, with a comma\n# 2,1\n",
        "id,seed\n//a,0\n#N/A,1\n",
        "seed,note\n0,♥\n1,é\n".encode("utf-16"),
        ("# padding padding padding\n" * 50_000 + "0\xa0\n1\n").encode("cp1252"),
        parquet([0, 1]),
        parquet([DECK, DIGITS], row_group_size=1, data_page_version="2.0", write_page_checksum=True),
        parquet([DECK, DIGITS], use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
        parquet(pa.array([DECK, DIGITS]).dictionary_encode()),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_lists_as_people_save_them(read, content):
    assert [deck_text(each.deck) for each in read(content)] == [DECK, deck_text(seeded_deck(1))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "3", "draw\xa0=\xa01", 'name = "Café"', "# “x”\n1", "\x1b[31m7H\x1b[0m\x1a", "1,é\n" * 9]
)
def test_short_texts_decode(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["A♠", "2C→2", "# café\nJD→2 2C→2"])
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize("content", ["1\n2\n".encode("utf-16-le"), b"\x81\x8d\xff", b"\x89PNG\r\n\x1a\n\0\0"])
def test_what_is_no_known_text_is_to_be_saved_as_utf_8(read, content):
    for reader in (decode, read):
        with pytest.raises(InputError, match="save it as UTF-8"):
            reader(content)


def test_a_parquet_list_and_a_numbering(read):
    content = pd.DataFrame({"game": [24, 32000], "note": ["a", "b"]}).to_parquet()
    assert [each.source for each in read(content, "game", "pysolfc")] == ["pysolfc:24", "pysolfc:32000"]
    with pytest.raises(InputError, match="choose from game, note"):
        read(content)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0\n1\nnonsense\n", "line 3: 'nonsense'"),
        ("deck\n6.40931E+154\n", "line 2: 6.40931E+154 has lost its digits"),
        ("seed,note\n,forgot\n", "line 2: there is no deal"),
        ("seed\n1,234\n", "line 2 has more cells"),
        ("5\nseed\n6\n", "line 1 looks like a deal"),
        ("pysolfc:5\nseed\n6\n", "line 1 looks like a deal"),
        ("# nothing\n", "lists no deals"),
        ("seed,note\n1,a\n#N/A,b\n", "line 3: #N/A is a spreadsheet's error"),
        ("seed\n1\n#DIV/0!\n", "line 3: #DIV/0!"),
        ('1\n"#REF!",\n', "line 2: #REF!"),
        ("id,seed\n#1,x\n", "line 2: 'x'"),
        (DECK[:-2] + DECK[:2], "line 1: not a whole pack"),
        ("1\n" + "2" * 300_000, "line 2 is over 100,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_list_names_its_line(read, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text)


def test_a_list_may_be_too_long(read, monkeypatch):
    monkeypatch.setattr(list_entries, "MOST_LISTED", 3)
    assert len(read("0\n" * 3)) == 3
    with pytest.raises(InputError, match="at most 3 deals"):
        read("0\n" * 4)


def test_a_workbook_is_to_be_saved_as_csv(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="save the list as CSV"):
        read(file.getvalue())


@pytest.mark.parametrize("text", ["1\n#2\n3", "1\n//2\n3", '1\n""\n3', "seed\n#2\n3", "seed\n\n3\n\n"])
def test_a_skipped_row_is_noted(read, noted, text):
    read(text)
    assert [note.rsplit(": ", 1)[1] for note in noted] == ["line 2."]


def test_numbers_beside_other_columns_may_be_another_programs(read, noted):
    read("seed,result\n1,won\n", None, "solvitaire")
    read(f"seed,deck\n1,{DECK}\n")
    assert not noted
    read("seed,result\n1,won\n")
    (note,) = noted
    assert re.search("'seed'.*solistats' seeds.*--numbering", note)


def test_a_list_keeps_its_hash_sources_and_seeds(tmp_path):
    (tmp_path / "l.txt").write_text(f"{DECK}\n\n7\npysolfc:24\n" + f"{DIGITS}\r\r\n" * 2000, newline="")
    deals = choose_deals(None, None, None, tmp_path / "l.txt", None)
    digest = hashlib.sha256(b"".join(each.deck.tobytes() for each in deals)).hexdigest()
    assert deals.source == f"list {digest[:12]}"
    assert [each[1:] for each in deals.part(0, 3)] == [
        (None, "l.txt:1"),
        (7, "l.txt:3"),
        (None, "pysolfc:24"),
    ]
    sent = pickle.dumps(deals.part(2002, 1))
    assert len(sent) < 2000
    assert [each.source for each in pickle.loads(sent)] == ["l.txt:2004"]


def test_a_flipped_bit_fails_its_pages_checksum(read):
    content = parquet(
        [1001, 1002],
        compression="none",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    with pytest.raises(InputError, match="damaged"):
        read(content.replace((1002).to_bytes(8, "little"), (1018).to_bytes(8, "little")))


def test_parquet_that_expands_is_refused(read, monkeypatch):
    monkeypatch.setattr(list_files, "LARGEST_LIST_MB", 10)
    packed = parquet(["1" * 17_000_000], compression="zstd", use_dictionary=False, write_statistics=False)
    repeated = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["1" * 500_000])
    for content, cause in [
        (packed[:4] + bytes(20) + packed[24:], "unpack to"),  # before the damaged page is reached
        (
            parquet(repeated, store_schema=False, write_statistics=False),
            "row 1: a listed deal may be at most",
        ),
        (parquet(pa.repeat(0, 1_000_001)), "at most 1,000,000"),
        (parquet([[0] * 1000]), "one number or short text"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(content)


@settings(derandomize=True, deadline=None)
@for_all(st.sampled_from([DECK, DIGITS]), st.integers(0, 103), st.sampled_from("0123459AaTKCcDHS?é "))
def test_the_quick_way_agrees_with_the_parser(text, place, character):
    text = text[:place] + character + text[place + 1 :]
    if cards := quick_deck(text):
        assert cards == parse_deal(text).deck.tobytes()


def test_no_byte_of_a_parquet_footer_can_crash_the_reader(read):
    content = parquet(["1", "2"], store_schema=False)
    for place in range(len(content) - 8 - int.from_bytes(content[-8:-4], "little"), len(content)):
        with suppress(InputError):
            read(content[:place] + bytes([content[place] ^ 2]) + content[place + 1 :])


SAMPLES = [
    f'title\nid;seed\n#1;5\n"a\nb";{DECK}\n'.encode(),
    f"# mine\n1\ngame: 4\n{DIGITS}\n{deal('0', variant=KLONDIKE, format='pysol')}".encode(),
    "seed\n1\n2\n".encode("utf-16"),
    parquet([DECK, "1", "1"], store_schema=False, write_statistics=False),
    parquet([1, 2, 3], data_page_version="2.0", compression="none"),
]
NOISE = st.binary(max_size=3) | st.text('019#/",;:\r\n -', max_size=4).map(str.encode)


@settings(derandomize=True, deadline=None)
@for_all(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 999), NOISE), max_size=4))
def test_a_damaged_list_is_read_or_refused(read, content, edits):
    for place, noise in edits:
        place %= len(content)
        content = content[:place] + noise + content[place + len(noise) :]
    with suppress(InputError):
        assert all(sorted(each.deck) == list(range(52)) for each in read(content))
