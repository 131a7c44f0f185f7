import bz2
import csv
import gzip
import html
import io
import json
import lzma
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from afford import AffordError
from afford.ingest.formats import FORMATS, plain, stream
from afford.ingest.paragraphs import canonical
from tests.support import read_documents, read_texts, write

A, B = "The café sells tea, coffee; and “cake”.", 'O\'Brien cuts the "best" bread.'
PROSE = st.text(st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n"), max_size=40).map(
    "Cats eat {} now".format
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def dump(*pages):
    body = "".join(
        f"<page><title>{title}</title><ns>{space}</ns><id>1</id>{extra}<revision><text>{html.escape(text)}</text></revision></page>\n"
        for title, space, extra, text in pages
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">\n{body}</mediawiki>\n'


@pytest.mark.parametrize("mark", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.TXT", f"{A}\n"),
        ("a.md", f"{A}\n"),
        ("a.html", f"<p>{A}</p>\n"),
        ("a.jsonl", json.dumps({"text": A}, ensure_ascii=False) + "\n"),
        ("a.csv", f'id,text\n1,"{A}"\n'),
        ("wiki_00", f'<doc id="1" title="T">\nT\n\n{A}\n</doc>\n'),
        ("dump.xml", dump(("T", 0, "", A))),
    ],
)
def test_files_as_windows_saves_them(tmp_path, name, content, newline, mark):
    assert read_texts(write(tmp_path / name, ("\ufeff" + content.replace("\n", newline)).encode(mark))) == [A]


def test_a_legacy_encoding_is_named_not_guessed(tmp_path):
    path = write(tmp_path / "a.txt", A.encode("cp1252"))
    with pytest.raises(AffordError, match="--encoding"):
        read_texts(path)
    assert read_texts(path, encoding="cp1252") == [A]


def test_html_follows_its_declared_encoding(tmp_path):
    assert read_texts(write(tmp_path / "a.html", f'<meta charset="windows-1252"><p>{A}'.encode("cp1252"))) == [A]
    with pytest.raises(AffordError, match="charset"):
        read_texts(write(tmp_path / "b.html", f"<p>&#160;{A}".encode("cp1252")))


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_whole_and_truncated(tmp_path, suffix):
    path = tmp_path / f"a.jsonl.{suffix}"
    with xopen(path, "w", threads=0) as file:
        file.writelines(json.dumps({"text": f"Cats eat {number} fish."}) + "\n" for number in range(2000))
    assert len(read_texts(path)) == 2000
    write(path, path.read_bytes()[:-20])
    with pytest.raises(AffordError, match="truncated"):
        read_texts(path)


@given(st.lists(PROSE, min_size=1, max_size=4), st.booleans())
def test_json_lines_round_trip(folder, texts, escaped):
    lines = "".join(json.dumps({"text": text}, ensure_ascii=escaped) + "\n" for text in texts)
    assert read_texts(write(folder / "a.jsonl.xz", lzma.compress(lines.encode(), preset=0))) == list(
        map(canonical, texts)
    )


@given(
    st.lists(PROSE, min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_csv_round_trip(folder, texts, separator, quoting):
    content = as_csv([["id", "text"], *enumerate(texts)], delimiter=separator, quoting=quoting)
    assert read_texts(write(folder / "a.csv", content)) == list(map(canonical, texts))


@given(st.lists(PROSE.map(lambda text: " ".join(text.split())), min_size=1, max_size=4))
def test_html_round_trip(folder, texts):
    page = "".join(f"<p>{html.escape(text)}</p>" for text in texts)
    assert read_texts(write(folder / "a.html", page)) == [canonical("\n\n".join(texts))]


@pytest.mark.parametrize("name", FORMATS)
@given(st.binary(max_size=60) | st.text('{}[]",:\n\t<>/ad1#', max_size=60).map(str.encode))
def test_any_bytes_give_documents_or_a_clear_error(folder, name, content):
    try:
        assert all(
            text == canonical(text) != "" for text in read_texts(write(folder / "junk", content), input_format=name)
        )
    except AffordError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\n" + as_csv([["id", "text"], [1, A], [2, B]], delimiter=";"),
        as_csv([["Tea notes", ""], ["", ""], ["ID", " TEXT "], [1, A], ["", ""], [], [2, B]]),
        as_csv([["Text"], ["id", "text"], [1, A], [2, B]]),
        as_csv([["text"], [A], [B]]),
        f"Text\n{A}\n{B}\n",
        as_csv([["stars", "review", "", ""], [5, A, "", ""], [1, B]]),
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, content):
    assert read_texts(write(tmp_path / "a.csv", content)) == [A, B]


def test_tsv_whose_quotes_are_only_text(tmp_path):
    content = f'id\ttext\n1\t"Tea" is sold here.\n2\t"He left, and\n3\t{B}\n'
    assert read_texts(write(tmp_path / "a.tsv", content)) == ['"Tea" is sold here.', '"He left, and', B]


def test_the_text_field_can_be_named(tmp_path):
    path = write(tmp_path / "a.csv", as_csv([["question", "Answer"], [A, B]]))
    with pytest.raises(AffordError, match=r"'question', 'Answer'.*--text-field"):
        read_texts(path)
    assert read_texts(path, text_field="answer") == [B]


def test_other_fields_are_kept_as_metadata(tmp_path):
    pq.write_table(pa.table({"Title": ["T", None], "year": [1999, 2000], "body": [A, None]}), tmp_path / "a.parquet")
    left_out = Counter()
    (document,) = read_documents(tmp_path / "a.parquet", left_out)
    assert (document.text, document.title, document.metadata) == (A, "T", {"year": 1999})
    assert left_out == {"documents with no prose": 1}


def test_a_json_array_is_read(tmp_path):
    assert read_texts(write(tmp_path / "a.json", json.dumps([{"text": A}, B], indent=2))) == [A, B]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "Cats eat."}\n{"text": \n', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": 5}\n', "line 1: field 'text' holds int"),
        ("a.jsonl", '{"text": "Cats eat."}\n{"body": "Dogs eat."}\n', "line 2 has no field 'text'"),
        ("a.jsonl", '{"text": ' + "[" * 100_000, "nesting"),
        ("a.csv", "id,text\n1,Cats eat fish, and dogs eat meat\n", "line 2 has more cells"),
        ("a.csv", 'id,text\n1,"Cats eat\n2,Dogs eat\n', "unbalanced quotes"),
        ("a.html", "<div>" * 100_000, "limit of 5,000 deep"),
        ("a.txt", b"\x89PNG\0\0", "not"),
        ("a.txt", A.encode("utf-16-le"), "--encoding"),
        ("a.docx", b"PK\x03\x04", "Office"),
        ("a.pdf", "%PDF-1.4 broken", "not a readable PDF"),
        ("a.parquet", "PAR1 broken", "not a readable Parquet"),
        ("a.xml", "<rss></rss>", "not a MediaWiki dump"),
        ("a.xml", dump(("T", 0, "", A))[:-20], "truncated"),
        ("wiki_00", '<doc id="1">\nCats eat', "truncated"),
        ("a.jsonl", '{"text": "1"}\n' * 30_000, "no prose in its first 20,000"),
        ("a.xml", dump(*[("Talk:T", 1, "", A)] * 30_000), "no prose in its first 20,000"),
        ("a.txt.gz", gzip.compress(b"a" * 60_000_000), "expands to over 500 times"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(AffordError, match=cause):
        read_texts(write(tmp_path / name, content))


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "LONGEST_RECORD", 1000)
    monkeypatch.setattr(plain, "LONGEST_TEXT", 1000)
    with pytest.raises(AffordError, match="line over the limit of 1,000"):
        read_texts(write(tmp_path / "a.jsonl", json.dumps({"text": "a b " * 300})))
    with pytest.raises(AffordError, match="limit of 1,000 characters for one document"):
        read_texts(write(tmp_path / "a.txt", "a b\n" * 300))


def test_html_keeps_only_prose(tmp_path):
    page = """<html><head><title>Tea</title><style>p {color: red}</style></head><body class="menu">
      <nav>Go home</nav><ul><li><a href="/a">Buy now</a> | <a href="/b">Sign in</a></ul><script>let a = "b c"</script>
      <H1>Selling tea</H1><p>The <b>sh</b>op sells
      <a href="/tea">tea</a> &amp; coffee.<sup><a href="#1">[1]</a></sup><!-- hide me --></p><pre>print(a b)</pre>
      <table><tr><td>Cats eat fish</td><td>Dogs eat meat</td></tr></table><footer>All rights reserved</footer>"""
    (document,) = read_documents(write(tmp_path / "a.html", page))
    assert document.title == "Tea"
    assert document.text.split("\n\n") == [
        "Selling tea",
        "The shop sells tea & coffee.",
        "Cats eat fish",
        "Dogs eat meat",
    ]


def test_markdown_keeps_only_prose(tmp_path):
    page = (
        "---\nlayout: blog post\n---\n# Tea\n\nThe *shop* sells\n[tea](http://a.org).[^1]\n\n"
        "```\nrun the code\n```\n\n- ![a cat](c.png) Cats eat\n\n[^1]: Often."
    )
    assert read_texts(write(tmp_path / "a.md", page)) == ["Tea\n\nThe shop sells tea.\n\nCats eat\n\nOften."]


def test_pdf_sentences_run_across_lines_and_pages(tmp_path):
    text = "The baker kneads the dough by hand and bakes the bread for forty minutes. " * 120
    pdf = FPDF()
    pdf.set_font("Helvetica", size=12)
    pdf.footer = lambda: pdf.text(100, 290, f"Page {pdf.page_no()}")
    pdf.add_page()
    pdf.multi_cell(0, 8, text)
    assert pdf.page_no() > 2
    assert read_texts(write(tmp_path / "a.pdf", bytes(pdf.output()))) == [text.strip()]


def test_a_multistream_dump_gives_every_article(tmp_path):
    markup = (
        "{{Infobox|name=Tea shop}}[[File:A.jpg|thumb|A [[cup]] sits]]"
        "The '''shop''' sells [[Camellia|tea]]s.<ref>Smith wrote</ref>\n"
        "{| \n|-\n| table cell\n|}\n== Trade ==\n* Ships carry [http://a.org tea]&nbsp;west\n"
        "== References ==\nA book\n[[Category:Tea shops]]"
    )
    pages = [
        ("One", 0, "", markup),
        ("Old", 0, '<redirect title="One"/>', "#REDIRECT it now"),
        ("Talk:One", 1, "", A),
        ("Two", 0, "", B),
    ]
    streams = b"".join(bz2.compress(line.encode()) for line in dump(*pages).splitlines(keepends=True))
    documents = read_documents(write(tmp_path / "enwiki-multistream1.xml-p1p2.bz2", streams))
    assert [(doc.title, doc.text) for doc in documents] == [
        ("One", "The shop sells teas.\n\nShips carry tea west"),
        ("Two", B),
    ]


def test_a_folder_skips_hidden_files_and_counts_other_types(tmp_path):
    for name in ("a.txt", "deep/b.md", ".git/c.txt", "d.png"):
        write(tmp_path / name, A)
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    left_out = Counter()
    assert len(read_documents(tmp_path, left_out)) == 2
    assert left_out == {"files of other types (.png)": 1}
