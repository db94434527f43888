//! From bytes to text.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::sample::{weights, with_file};
use crate::harness::Desk;

/// A text in each encoding, line end and spelling that must not matter.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
        text.replace('\n', "\r").into(),
        text.trim_end()
            .replace('é', "e\u{301}")
            .replace('É', "E\u{301}")
            .into(),
        format!("# a comment\n\n{}", text.replace('\n', "\u{a0}\n\n")).into(),
    ]
}

#[test]
fn every_reader_takes_every_encoding() {
    let readers = [
        ("Épée,3\nb,1\n", "weights @f.csv; weights"),
        ("é=2\nb\n", "pool @f.csv; pool"),
        ("éab\nbaé\n", "pool éab; stats @f.csv"),
        ("turn,piece\n1,épée\n2,b\n", "pool épée b; stats @f.csv"),
        ("É:A\nT:B\n", "blocks @f.csv; blocks"),
        ("été\nbat\n", "blocks É É T; words @f.csv --count"),
        ("weights é=1\tb=2\nweights\n", "run f.csv"),
    ];
    for (text, script) in readers {
        let expected = with_file(text, script);
        assert_eq!(expected.code, 0, "{expected:?}");
        encodings(text)
            .iter()
            .for_each(|bytes| assert_eq!(with_file(bytes, script), expected, "{bytes:?}"));
    }
}

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

#[test]
fn a_legacy_encoding_is_read_only_if_it_is_named() {
    let tables = [
        (["Меч", "Щит"], WINDOWS_1251),
        (["剣", "たて"], SHIFT_JIS),
        (["长剑", "盾牌"], GBK),
        (["Włócznia", "Okrągła tarcza"], WINDOWS_1250),
        (["crème", "½ €"], WINDOWS_1252),
    ];
    for ([one, other], encoding) in tables {
        let file = encoded(&format!("{one},1\n{other},3\n"), encoding);
        weights(&file, "").fails_with(&["f.csv:1", "UTF-8", "--encoding"]);
        weights(&file, &format!("--encoding {}", encoding.name()))
            .has_items(&format!("{one}=1/4 {other}=3/4"));
    }
}

#[test]
fn a_mark_overrules_a_named_encoding() {
    weights("\u{feff}é,1\nb,3\n", "--encoding windows-1251").has_items("é=1/4 b=3/4");
}

#[test]
fn a_named_encoding_must_fit() {
    weights(b"a,1\n\x82,3\n", "--encoding shift_jis").fails_with(&["f.csv:2", "Shift_JIS"]);
    weights("a,1", "--encoding russian").fails_with(&["`russian` is not an encoding"]);
}

#[test]
fn a_bad_byte_in_utf8_is_an_error_on_its_line() {
    for command in ["weights", "pool", "words", "blocks"] {
        let file = ["Épée,3\nb,1\nc".as_bytes(), b"\xff,1\n"].concat();
        with_file(file, &format!("{command} @f.csv")).fails_with(&["f.csv:3", "UTF-8"]);
    }
}

#[test]
fn a_bad_byte_far_into_a_stream_has_its_line() {
    let file = ["été\r\n".repeat(100_000).as_bytes(), b"\xe9t\xe9\r\n"].concat();
    with_file(file, "words @f.csv --count").fails_with(&["f.csv:100001", "UTF-8"]);
}

#[test]
fn what_is_not_a_text_file_is_named() {
    let desk = Desk::new()
        .with("book.xlsx", b"PK\x03\x04....")
        .with("blob", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0")
        .with("folder/x", "");
    let files = [
        ("book.xlsx", "workbook"),
        ("blob", "binary"),
        ("folder", "is a folder"),
        ("none", "no file"),
    ];
    for command in [
        "weights @",
        "pool @",
        "blocks @",
        "verify @",
        "words @",
        "run ",
    ] {
        for (file, phrase) in files {
            desk.script(&format!("{command}{file}"))
                .fails_with(&[file, phrase]);
        }
    }
}

#[test]
fn another_programs_file_is_named() {
    let files = [
        ("v115@vhAAgH", "fumen"),
        ("https://example.com/?v115@vhAAgH", "fumen"),
        (
            r#"{"gamemode": "40l", "replay": {"frames": 9, "events": []}}"#,
            "TETR.IO",
        ),
        (
            r#"{"pools": [{"rolls": 1, "entries": [{"name": "a"}]}]}"#,
            "Minecraft",
        ),
        ("{| class=\"wikitable\"\n|-\n| a || 1\n|}", "wiki"),
        ("<table><tr><td>a</td><td>1</td></tr></table>", "web page"),
    ];
    for command in ["weights", "pool", "words"] {
        for (file, phrase) in files {
            with_file(file, &format!("{command} @f.csv")).fails_with(&[phrase]);
        }
    }
}
