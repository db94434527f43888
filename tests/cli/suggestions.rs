//! Applying the statements that errors suggest. `Outcome::fails_with` does so for every error.

use std::{fmt, fs};

use serde_json::{Value, json};

use crate::harness::{Desk, Outcome, script};

/// A run of the program that can be made again.
pub struct Run {
    desk: Desk,
    /// What the desk held beforehand.
    files: Vec<String>,
    arguments: Vec<String>,
    stdin: Vec<u8>,
}

impl Run {
    pub fn new(desk: &Desk, files: Vec<String>, arguments: &[&str], stdin: &[u8]) -> Run {
        Run {
            desk: desk.clone(),
            files,
            arguments: arguments.iter().map(ToString::to_string).collect(),
            stdin: stdin.to_vec(),
        }
    }

    /// The outcome of its script with each suggestion in it, as far as the mended statement.
    pub fn mended(&self) -> Vec<Outcome> {
        let arguments: Vec<&str> = self.arguments.iter().map(String::as_str).collect();
        let as_json = [&["--json"], &arguments[..]].concat();
        let failure = self.new_desk().piped(&as_json, &self.stdin);
        let error: Value = serde_json::from_str(failure.err.lines().last().unwrap()).unwrap();

        let outcome = |suggestion: &Value| {
            let suggestion = suggestion.as_str().unwrap();
            let desk = self.new_desk();
            match error["file"].as_str().unwrap() {
                "<command>" => desk.piped(&["-e", suggestion], &self.stdin),
                "<stdin>" => {
                    let script = String::from_utf8_lossy(&self.stdin);
                    desk.piped(&arguments, mend(&script, &error, suggestion))
                }
                "<-e>" => {
                    let place = arguments.iter().position(|it| *it == "-e").unwrap() + 1;
                    let script = mend(arguments[place], &error, suggestion);
                    let (before, after) = (&arguments[..place], &arguments[place + 1..]);
                    desk.piped(&[before, &[&script], after].concat(), &self.stdin)
                }
                path => {
                    let script = mend(&desk.read(path), &error, suggestion);
                    desk.with(path, script).piped(&arguments, &self.stdin)
                }
            }
        };
        let suggestions = error["suggestions"].as_array().unwrap();
        suggestions.iter().map(outcome).collect()
    }

    /// A copy of the files that the desk held.
    fn new_desk(&self) -> Desk {
        let mut desk = Desk::new();
        let mut names = self.files.clone();
        while let Some(name) = names.pop() {
            let path = self.desk.path(&name);
            if path.is_file() {
                desk = desk.with(&name, fs::read(path).unwrap());
            } else if let Ok(entries) = path.read_dir() {
                let entries = entries.map(|entry| entry.unwrap().file_name());
                names.extend(entries.map(|entry| format!("{name}/{}", entry.display())));
            }
        }
        desk
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arguments.fmt(f)
    }
}

/// A script as far as the statement of an error, with a suggestion in that one's place.
fn mend(script: &str, error: &Value, suggestion: &str) -> String {
    let number = |key: &str| error[key].as_u64().unwrap() as usize - 1;
    let lines = script.split_inclusive('\n').take(number("line"));
    let line_start: usize = lines.map(str::len).sum();
    let before = script[line_start..].chars().take(number("column"));
    let spot = line_start + before.map(char::len_utf8).sum::<usize>();

    let statement = error["statement"].as_str().unwrap();
    let starts = script.match_indices(statement).map(|(start, _)| start);
    let start = starts.take_while(|&start| start <= spot).last().unwrap();
    format!("{}{suggestion}", &script[..start])
}

#[test]
fn an_error_is_one_json_object_with_whole_statements() {
    let text = "seed 1\nfor n in 1..2 {\n  odds sum == 7 or 5 within $n --as d6\n}; bag";
    let outcome = Desk::new().run(&["--json", "--quiet", "-e", text]);
    let error: Value = serde_json::from_str(&outcome.err).unwrap();
    let statement = |question| format!("for n in 1..2 {{\n  odds {question} within $n --as d6\n}}");

    let meant = ["sum in [7, 5]", "sum == 7 or count(5) >= 1"];
    assert_eq!(error["suggestions"], json!(meant.map(statement)));
    assert_eq!(error["statement"], statement("sum == 7 or 5"));
    let place = json!([error["file"], error["line"], error["column"]]);
    assert_eq!((outcome.code, place), (2, json!(["<-e>", 3, 20])));
    assert!(error["error"].is_string() && error["help"].is_string());
}

#[test]
fn a_commands_own_json_option_covers_its_errors() {
    let of_words = Desk::new().run(&["calc", "1 +", "--json"]);
    for outcome in [
        script("bag --taly --json"),
        script("bag 2.5 --json"),
        of_words,
    ] {
        let error: Value = serde_json::from_str(&outcome.err).unwrap();
        assert!(error["suggestions"].is_array(), "{error}");
    }
}

#[test]
fn a_suggestion_keeps_the_meaning() {
    for (mistaken, meant) in [
        ("let n = 2; calc $n = 2; echo more", "calc 2 == 2"),
        ("let queue = 3; echo $qeue", "echo 3"),
        ("odds hold(I,L,O) within 4", "odds hold(ILO) within 4"),
        ("wait I within 3", "odds I within 3"),
        ("wait 6 -as d6", "wait 6 —as d6"),
        ("pool A; bag50", "pool A; bag 50"),
        ("odds (I within 3", "odds I within 3"),
        ("tetro> calc 7", "calc 7"),
    ] {
        let last_line = |outcome: &Outcome| outcome.text().lines().last().map(str::to_owned);
        let mended = script(mistaken).mended();
        assert_eq!(
            last_line(&mended[0]),
            last_line(&script(meant)),
            "{mistaken}"
        );
    }
}
