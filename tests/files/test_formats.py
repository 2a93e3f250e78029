"""Each format gives the table or picture that was written, whatever the file is called."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import sqlite3
import tarfile
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import sparse
from scipy.io import savemat
from scipy.io.arff import loadarff
from sklearn.datasets import dump_svmlight_file

from ltviz.core.errors import InputError
from ltviz.files import images, loading
from ltviz.files.formats import TEXT, identify
from ltviz.files.own_data import from_path
from ltviz.files.tables import read_table, sheet_names

HERE = Path(__file__).parent
XLS = gzip.decompress((HERE / "seedlings.xls.gz").read_bytes())
HEIC = (HERE / "red-over-blue.heic").read_bytes()
"""Red beside blue, with a quarter turn clockwise in its metadata."""
X = np.array([[1.5, 0], [0, -2], [3, 4], [0.25, 7]])
Y = np.array([1.0, -1, 1, -1])
JOINED = {"X1": X[:, 0].tolist(), "X2": X[:, 1].tolist(), "y": Y.tolist()}
ARFF = """% Seedlings, by height
@RELATION\t'two words'
@Attribute\t'stem height'\tREAL
@attribute leaves integer [1, 9] % counted
@attribute "grade" { 3, 1 ,'a, b', é}
@attribute note string
@attribute sown date "yyyy-MM-dd"

@DATA
1.5, 2.5, 1, 'it\\'s tall, 5%', 2020-03-01
% between rows
?,3,'a, b',?,?
{1 4, 3 x, 4 ?}
7 8 é y 2020-03-02
"""
TEXTS = {"a/1.txt": "one", "a/2.txt": "two", "b/1.txt": "three"}


def written(write, *values, **options):
    file = io.BytesIO()
    write(file, *values, **options)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return file.getvalue()


def mat(**arrays):
    return written(savemat, arrays, do_compression=True)


def npz(**arrays):
    return written(np.savez_compressed, **arrays)


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    sheet = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    return zipped(
        {
            "META-INF/manifest.xml": "<manifest/>",
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f"<office:document-content {spaces}>{sheet}</office:document-content>",
        }
    )


def ods_row(value, rows, columns):
    filled = "" if value is None else f'office:value-type="float" office:value="{value}"'
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {filled}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


@pytest.fixture
def read(tmp_path):
    def read(data, takes="table", **options):
        (tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        return from_path(tmp_path / "file", takes, **options)

    return read


def columns(table):
    return {name: values.tolist() for name, values in table.columns.items()}


def test_xls(read, tmp_path):
    assert columns(read(XLS)) == {"height": [1.5, -2.25, 4], "kind": ["é", "b", "b"]}
    assert sheet_names(tmp_path / "file") == ["Cover", "Data"]


def test_ods_with_the_empty_rows_that_fill_a_sheet(read):
    table = read(ods(ods_row(1.5, 2, 2) + ods_row(3, 1, 2) + ods_row(None, 1_048_000, 1024)))
    assert columns(table) == {"x1": [1.5, 1.5, 3], "x2": [1.5, 1.5, 3]}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_arff_as_weka_reads_it(read, newline):
    found = columns(read(ARFF.replace("\n", newline)))
    np.testing.assert_equal(found.pop("stem height"), [1.5, np.nan, 0, 7])
    assert found == {
        "leaves": [2.5, 3, 4, 8],
        "grade": ["1", "a, b", "3", "é"],
        "note": ["it's tall, 5%", "", "x", "y"],
        "sown": ["2020-03-01", "", "", "2020-03-02"],
    }


def test_pasted_arff_agrees_with_scipy():
    text = "@relation r\n@attribute x numeric\n@attribute c {0,1}\n@data\n0.1,1\n2e3,0\n"
    rows, _ = loadarff(io.StringIO(text))
    assert columns(read_table(text)) == {"x": rows["x"].tolist(), "c": rows["c"].astype(str).tolist()}


@pytest.mark.parametrize(("zero_based", "names"), [(False, ["x1", "x2"]), (True, ["x0", "x1"])])
def test_libsvm_keeps_the_indices(read, zero_based, names):
    file = io.BytesIO()
    dump_svmlight_file(X, Y, file, zero_based=zero_based, comment="Four rows", query_id=[1, 1, 2, 2])
    assert list(columns(read(file.getvalue())).items()) == [
        ("label", Y.tolist()),
        *zip(names, X.T.tolist(), strict=True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("1 10:30 17:45\n2 11:00 18:15\n", "P1 12 30\nP2 14 31\n", "P2\n3\n4\n", "P5\t1\t2\t3\nP6\t1\t2\t3"),
        *("BMI,age\n20,3\n", "[mm],[kg]\n1,2\n", "X\n1\n2\n", "<5,>5\n1,2\n", "% share,x\n1,2\n"),
    ],
)
def test_text_that_begins_like_another_format(text):
    assert identify(text.encode()) == TEXT


@pytest.mark.parametrize("save", [mat, npz])
def test_the_training_arrays_are_joined_and_the_others_named(read, tmp_path, save):
    data = save(y=Y, X=X, Xval=X + 1, yval=-Y, X_test=np.ones((9, 2)), rate=0.1)
    table = read(data)
    assert list(columns(table).items()) == list(JOINED.items())
    assert "left out “Xval”, “yval”, “X_test” and “rate”" in table.notes[1]
    assert sheet_names(tmp_path / "file")[:4] == ["X, y", "X_test", "Xval, yval", "X"]
    assert columns(read(data, sheet="Xval,yval"))["y"] == (-Y).tolist()
    assert read(data, sheet=2).rows == 9
    with pytest.raises(InputError, match="not describe the same examples"):
        read(data, sheet="X_test, y")
    with pytest.raises(InputError, match="no array “Z”"):
        read(data, sheet="Z")


def test_examples_in_columns(read):
    assert columns(read(npz(X=X.T, y=Y))) == columns(read(npz(X=X.T, y=Y), transpose=True)) == JOINED
    assert columns(read(written(np.save, X.T), transpose=True)) == {"x1": JOINED["X1"], "x2": JOINED["X2"]}


def test_what_matlab_wraps_its_arrays_in(read):
    cells = np.array([["setosa"], ["b"], ["b"], ["b"]], dtype=object)
    inner = {"X": sparse.csc_array(X), "species": cells, "features": np.array(["long", "w"])}
    assert columns(read(mat(data=inner))) == {
        "long": JOINED["X1"],
        "w": JOINED["X2"],
        "species": ["setosa", "b", "b", "b"],
    }
    assert columns(read(written(savemat, {"X": X, "y": Y}, format="4"))) == JOINED


def test_other_shapes_of_numpy_files(read):
    stack = np.arange(24).reshape(4, 2, 3)
    assert read(npz(images=stack, labels=Y)).columns["images4"].tolist() == stack[:, 1, 0].tolist()
    records = np.array([(1.5, "a"), (2, "b")], [("size", float), ("kind", "U1")])
    assert columns(read(written(np.save, records))) == {"size": [1.5, 2], "kind": ["a", "b"]}
    assert read(written(sparse.save_npz, sparse.csr_array(X))).columns["x2"].tolist() == JOINED["X2"]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("A pickle was opened.",)


def test_pickles_are_never_opened(read):
    trap = np.array([Trap(), Trap()])
    assert "left out “extra”" in read(npz(X=X, extra=trap)).notes[1]
    for data in (written(np.save, trap), pickle.dumps(Trap())):
        with pytest.raises(InputError, match="pickle"):
            read(data)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_packed_files(read, pack):
    assert columns(read(pack(b"+1 2:0.5\n-1\n"))) == {"label": [1, -1], "x1": [0, 0], "x2": [0.5, 0]}
    with pytest.raises(InputError, match=r"R data file.*write\.csv"):
        read(pack(b"RDX3\nX\n\0\0\0\3"))


@pytest.mark.parametrize("top", ["", "news/", "./", "a\\b\\"])
def test_a_zip_of_class_folders(read, top):
    files = {top + name: text for name, text in TEXTS.items()} | {"__MACOSX/a/._1.txt": "x", "README": "Hi"}
    table = read(zipped(files), "corpus")
    assert columns(table) == {"label": ["a", "a", "b"], "text": ["one", "two", "three"]}
    assert table.notes[1:] == ("Left out “README”: in no class's folder.",)


def test_a_zip_with_a_split_and_names_in_an_unstated_encoding(read):
    files = {f"all/{split}/{name}": text for split in ("test", "train") for name, text in TEXTS.items()}
    data = zipped({name.replace("/b/", "/BBBBBB/"): text for name, text in files.items()})
    found = columns(read(data.replace(b"BBBBBB", "体育".encode()), "corpus"))
    assert (found["label"], found["split"]) == (["a", "a", "体育"] * 2, ["train"] * 3 + ["test"] * 3)


def test_a_zip_of_one_table(read):
    table = read(zipped({"d/iris.data": "x,y\n1,2\n3,5", "d/iris.names": "About", "readme.txt": "Hi"}))
    assert columns(table) == {"x": [1, 3], "y": [2, 5]}
    assert table.notes[1].startswith("Read “d/iris.data” and left out")
    with pytest.raises(InputError, match=r"“train/a\.csv” and “test/a\.csv”.*Unpack"):
        read(zipped({"train/a.csv": "1,2", "test/a.csv": "3,4"}))


def test_documents_padded_with_nuls(tmp_path):
    for name, data in {
        "a": "球队".encode() + b"\0\0",
        "b": "ab\0".encode("utf-16"),
        "c": b"x\0y\0\1",
    }.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.txt").write_bytes(data)
    assert columns(from_path(tmp_path, "corpus"))["text"] == ["球队", "ab"]


def test_pictures(read):
    gray = np.arange(0, 240, 2, dtype=np.uint8).reshape(10, 12)
    color = np.dstack([gray, gray[::-1], gray // 2])
    for pixels, kind in ((gray, "PPM"), (color, "PPM"), (color, "GIF")):
        assert np.array_equal(read(written(Image.fromarray(pixels).save, kind), "picture").pixels, pixels)
    assert read(b"P2\n# ten bits\n3 1\n1023\n100 341 682\n", "picture").pixels.tolist() == [[25, 85, 170]]
    assert np.array_equal(read(mat(A=color / 255, k=3), "picture").pixels, color)
    assert np.array_equal(read(npz(a=color, b=gray), "picture", sheet="b").pixels, gray)
    turned = read(HEIC, "picture").pixels
    assert turned.shape == (64, 32, 3)
    np.testing.assert_allclose(turned[[8, 56], 16], [[200, 30, 30], [30, 30, 200]], atol=4)


def test_the_limit_for_pictures_holds_for_heic(read, monkeypatch):
    monkeypatch.setattr(images, "MOST_PIXELS", 2000)
    with pytest.raises(InputError, match="megapixels"):
        read(HEIC, "picture")


def test_formats_that_are_not_read_are_named(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / "base")) as base:
        base.execute("create table t (x)")
    with tarfile.open(tmp_path / "tar", "w:gz") as archive:
        archive.add(tmp_path / "base")
    named = {
        "SQLite": (tmp_path / "base").read_bytes(),
        "tar archive": (tmp_path / "tar").read_bytes(),
        "MATLAB 7.3": b"MATLAB 7.3 MAT-file",
        "Octave": b"# Created by Octave 8\n# name: X\n 1 2\n\n# name: y\n 3\n",
        "Parquet": b"PAR1\x15\x04",
        "JSON": b'{"x": [1, 2]}',
        "SVG": b'<?xml version="1.0"?>\n<svg width="1"/>',
        "AVIF": b"\0\0\0\x1cftypavif",
        "Numbers": zipped({"Index/Document.iwa": ""}),
        "binary data of an unknown format": np.random.default_rng(0).normal(size=200).tobytes(),
    }
    for name, data in named.items():
        for takes in ("table", "picture"):
            with pytest.raises(InputError, match=name) as refusal:
                read(data, takes)
            assert "encoding" not in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ARFF + "1,2,1,a,b,extra", "Line 15 does not have one value for each"),
        (ARFF + "1,2,7,a,b", "Line 15 has a value that its attribute does not list"),
        (ARFF.replace("string", "relational"), "“note” is “relational”"),
        ("1,2 1:0.5\n", "several labels"),
        ("1 2:0.5 1:0.5\n", "rising"),
        ("1 2000000000:0.5\n", "100,000 columns"),
        ("1 90000:0.5\n" * 300, "200 MB as 300 rows"),
        (written(np.save, X).replace(b"(4, 2), }" + b" " * 8, b"(4000000000, 2),}"), "200 MB"),
        (mat(X=sparse.csc_array((10**6, 1000))), "sparse"),
        (ods(ods_row(1, 10**6, 1000)), "row 1,000,000 and column 1,000"),
    ],
    ids=range(10),
)
def test_refusals_name_the_cause(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(loading, "MOST_BYTES", 2**20)
    zeros = np.zeros((2**15, 8))
    for data in (mat(X=zeros), npz(X=zeros), zipped({"a.csv": zeros.tobytes()}), bz2.compress(zeros)):
        with pytest.raises(InputError, match="once unpacked"):
            read(data)


SOUND = {
    "arff": (ARFF.encode(), "table", 150),
    "libsvm": (b"+1 1:0.5 3:2\n-1 2:1e3\n", "table", 100),
    "npy": (written(np.save, X), "table", 150),
    "npz": (npz(X=X, y=Y), "table", 60),
    "zip": (zipped(TEXTS), "corpus", 100),
    "xz": (lzma.compress(b"x,y\n1,2\n"), "table", 30),
    # Each of these starts a process.
    "heic": (HEIC, "picture", 6),
    "ods": (ods(ods_row(1.5, 2, 2)), "table", 12),
    "xls": (XLS, "table", 6),
    "mat": (written(savemat, {"X": sparse.csc_array(X), "s": {"y": Y, "t": "ab"}}), "table", 4),
}


@pytest.mark.parametrize("kind", SOUND)
def test_damaged_copies_give_sound_data_or_a_refusal(read, kind):
    (sound, takes, copies), rng, refused = SOUND[kind], random.Random(0), SOUND[kind][2]
    for copy in range(copies):
        data = bytearray(sound if copy % 3 else sound[: rng.randrange(1, len(sound))])
        for _ in range(copy % 3):
            data[rng.randrange(len(data))] = rng.choice([rng.randrange(256), 0, 255, *b"9,'{"])
        with suppress(InputError):
            assert read(bytes(data), takes).digest
            refused -= 1
    assert refused > 0


def test_a_file_that_crashes_its_library_is_refused(read):
    data = bytearray(written(savemat, {"X": X}))
    data[176] = 99  # The type of the values, which SciPy looks up unchecked.
    with pytest.raises(InputError, match="MATLAB file is damaged"):
        read(bytes(data))


@pytest.mark.parametrize("kind", ["<U1", ">U2", [("size", "f4"), ("kind", "<U2")]])
def test_a_code_that_is_no_character(read, kind):
    values = np.zeros(2, kind)
    (values["kind"] if values.dtype.names else values)[:] = "\U0010ffff"
    sound = written(np.save, values)
    assert read(sound).rows == 2
    with pytest.raises(InputError, match="no character"):
        read(sound.replace(b"\x10", b"\x11"))
